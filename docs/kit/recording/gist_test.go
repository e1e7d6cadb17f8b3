package recording

import (
	"testing"
	"time"
)

func TestACallHasOneMoodAndAShortSentence(t *testing.T) {
	for _, c := range []struct {
		gist Gist
		mood Mood
		says string
	}{
		{Gist{Waits: true}, Wasted, "Returns at once, with nothing."},
		{Gist{Waits: true, Timeout: time.Second, Slept: true}, Waking, "Wakes: the time is up, so a timer may be due."},
		{Gist{Waits: true, Result: 1, Who: "Alice", Mask: "read+write"}, Waking, "Returns: there is something to read from Alice."},
		{Gist{Waits: true, Result: 1, Who: "Alice", Mask: "write", Slept: true}, Waking, "Wakes: there is room to write to Alice."},
		{Gist{Name: "read", Who: ThePipe, Again: true}, Wasted, "Nothing from the pipe. The call will not wait."},
		{Gist{Name: "read", Who: "Bob", Slept: true}, Waking, "End of file: Bob will send no more."},
		{Gist{Name: "write", Size: 1_000_010, Result: 5}, Working, "A partial write: 1,000,005 bytes did not fit."},
		{Gist{Name: "write", Who: "Bob", Size: 5, Result: 5}, Working, ""},
		{Gist{Name: "epoll_ctl", Op: "MOD", Who: TheListener, Mask: "read+write"}, Working, "Watches the listener for both input and room."},
	} {
		if mood, says := c.gist.Mood(), c.gist.Says(); mood != c.mood || says != c.says || len(says) > 48 {
			t.Errorf("%+v: got %s and %q, want %s and %q", c.gist, mood, says, c.mood, c.says)
		}
	}
}
