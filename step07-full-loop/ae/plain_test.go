package ae

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/kit/steptest"
	"eventloop/step06-time-events/timeevent"
)

// plainTurn is the turn that chapter 7 shows first: no flags, and both hooks set.
func (l *Loop) plainTurn() error {
	l.beforeSleep()
	fired, err := l.files.Wait(l.timers.Timeout(timeevent.Now()))
	if err != nil {
		return err
	}
	l.afterSleep()
	l.files.Dispatch(fired)
	l.timers.Process(timeevent.Now())
	return nil
}

func TestThePlainTurnDoesWhatProcessEventsDoes(t *testing.T) {
	play := func(turn func(*Loop) error) (ran []string) {
		note := func(entry string) func() { return func() { ran = append(ran, entry) } }
		loop, err := New("")
		steptest.Must(t, err)
		defer loop.Close()
		loop.SetBeforeSleep(note("before"))
		loop.SetAfterSleep(note("after"))
		loop.AddTimeEvent(TimeEvent{Fire: note("timer")})
		steptest.Must(t, loop.Post(note("posted")))
		steptest.Must(t, turn(loop))
		return ran
	}
	want := play(func(l *Loop) error { _, err := l.ProcessEvents(AllEvents); return err })
	if diff := cmp.Diff(want, play((*Loop).plainTurn)); diff != "" {
		t.Errorf("ran (-ProcessEvents +plain):\n%s", diff)
	}
}
