package kvserver

import (
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"
	"weak"

	"eventloop/docs/kit/child"
	"eventloop/step07-full-loop/store"
)

// releases counts the collections that serverCron asks for in the next few ticks of a rest.
func releases(s *server, ticks int) (count int) {
	for range ticks {
		s.uptime += releaseEvery + time.Millisecond
		if s.releaseMemory(); s.released == s.uptime {
			count++
		}
	}
	return count
}

// What is in a sync.Pool outlives the first.
func TestTwoCollectionsFollowTheLastActivity(t *testing.T) {
	start(t, Config{}).await("a rest", func(s *server) bool {
		s.noteActivity()
		if count := releases(s, 5); count != 2 {
			t.Errorf("%d collections", count)
		}
		return true
	})
}

func TestAStoreThatIsSlowToCollectIsCollectedLessOftenUntilItIsEmptied(t *testing.T) {
	start(t, Config{}).await("a rest", func(s *server) bool {
		for i := range 250_000 {
			_, _ = s.store.Push([]byte(strconv.Itoa(i)), store.Left, make([]byte, 256)) // too long to be packed
		}
		s.released = s.uptime
		s.noteActivity()
		full := releases(s, 1)
		s.store.Flush()
		s.released = s.uptime
		if empty := releases(s, 1); full != 0 || empty != 1 {
			t.Errorf("%d collections when full, and %d when empty", full, empty)
		}
		return true
	})
}

func TestGarbageIsFreedBeforeAHugeValueIsAllocated(t *testing.T) {
	if child.OnModel() {
		t.Skip("skipped: too many bytes for the model kernel")
	}
	f, request := start(t, Config{}), array("SET", "k", strings.Repeat("x", 3*smallHeap))
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	garbage := weak.Make(new([1 << 20]byte))
	if f.dial().ask(request, "+OK\r\n"); garbage.Value() != nil {
		t.Error("the garbage is still there")
	}
}
