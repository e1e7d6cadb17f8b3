package scene

import (
	"testing"
	"time"

	"eventloop/docs/lab/internal/strace"
)

func TestACallEndsNoSoonerThanTheActInWhichItWasLogged(t *testing.T) {
	const before = "7 1.000000 write(5, \"\", 0) = 0 <0.1>\n"
	const after = "7 1.500000 read(5, \"\", 64) = 0 <0.1>\n" // timed too short
	take := Take{Calls: strace.Parse(before + after), Marks: []time.Time{time.Unix(0, 0), time.Unix(2, 0)}}
	take.correctEnds([]int{0, len(before)})
	for i, want := range []time.Time{time.UnixMilli(1100), time.Unix(2, 0)} {
		if c := take.Calls[i]; !c.End.Equal(want) {
			t.Errorf("%s ends at %v, want %v", c.Name, c.End, want)
		}
	}
}
