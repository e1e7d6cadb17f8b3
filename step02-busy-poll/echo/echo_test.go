package echo_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/kit/steptest"
	"eventloop/step02-busy-poll/echo"
)

func TestDataEmptinessAndEndOfFileAreToldApart(t *testing.T) {
	ours, theirs := steptest.SocketPair(t)
	c, buf := &echo.Conn{FD: ours.FD}, make([]byte, 16)

	got := []echo.Status{c.Step(buf)}
	theirs.Send("hi")
	got = append(got, c.Step(buf), c.Step(buf))
	if back := theirs.Drain(); back != "hi" {
		t.Errorf("came back: %q, want hi", back)
	}
	theirs.Close()
	got = append(got, c.Step(buf))

	if diff := cmp.Diff([]echo.Status{echo.Blocked, echo.Moved, echo.Blocked, echo.Done}, got); diff != "" {
		t.Errorf("statuses (-want +got):\n%s", diff)
	}
}

func TestOwedBytesOutliveTheSharedBuffer(t *testing.T) {
	ours, theirs := steptest.SocketPair(t)
	c, buf := &echo.Conn{FD: ours.FD}, make([]byte, 16)
	ours.Fill()
	theirs.Send("mine")
	if c.Step(buf) != echo.Moved || !c.WantsWrite() || c.Step(buf) != echo.Blocked {
		t.Fatal("with its send buffer full, the connection should read, then wait to write")
	}

	copy(buf, "another client's")
	theirs.Drain()
	c.Step(buf)
	if back := theirs.Drain(); back != "mine" || c.WantsWrite() {
		t.Errorf("came back: %q and WantsWrite is %v, want mine and false", back, c.WantsWrite())
	}
}
