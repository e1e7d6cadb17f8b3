//go:build exercise

package events

import (
	"fmt"
	"testing"

	"eventloop/docs/kit/check"
	"eventloop/step05-file-events/poller"
)

// obliging accepts any descriptor, so the checks need not own the ones they name.
type obliging struct{ poller.Poller }

func (obliging) Update(int, poller.Mask, poller.Mask) error { return nil }

// serves registers descriptors from first to last, and then tries each.
func serves(t *testing.T, first, last int) {
	t.Helper()
	var ran check.Log
	events := newTable(obliging{})
	for fd := first; fd <= last; fd++ {
		check.NoError(t, "add succeeds", events.add(fd, poller.Readable, ran.Func(fmt.Sprint("read ", fd))))
		check.NoError(t, "add succeeds", events.add(fd, poller.Writable, ran.Func(fmt.Sprint("write ", fd))))
	}
	for fd := first; fd <= last; fd++ {
		ready := []poller.Fired{{FD: fd, Mask: poller.Readable | poller.Writable}}
		events.dispatch(ready)
		ran.Expect(t, "callbacks when it is ready for both", fmt.Sprint("read ", fd), fmt.Sprint("write ", fd))
		check.NoError(t, "remove succeeds", events.remove(fd, poller.Writable))
		events.dispatch(ready)
		ran.Expect(t, "callbacks once writing is removed", fmt.Sprint("read ", fd))
	}
}

func TestAnswer(t *testing.T) {
	check.Reading = "docs/05-file-events.md#the-map"
	check.That(t, "an accepted socket is read and written", func(t *testing.T) {
		t.Helper()
		serves(t, 5, 5)
	})
	check.That(t, "standard input is read and written", func(t *testing.T) {
		t.Helper()
		serves(t, 0, 0)
	})
	check.That(t, "so are 12,000 descriptors at once", func(t *testing.T) {
		t.Helper()
		serves(t, 0, 11_999)
	})
}
