package peek

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"eventloop/step05-file-events/fileevent"
	"eventloop/step05-file-events/poller"
	"eventloop/step06-time-events/timeevent"
	"eventloop/step07-full-loop/ae"
)

type anyDescriptor struct{ poller.Poller }

func (anyDescriptor) Update(int, poller.Mask, poller.Mask) error { return nil }

type (
	client struct{ timer *timeevent.Timer }
	server struct{ clients map[int]*client }
)

func (*server) step(int) {}
func (*server) report()  {}

// This fails if a lesson renames a field that the playground reads.
func TestTheLessonsStructuresCanBeRead(t *testing.T) {
	s, table, list := &server{map[int]*client{}}, fileevent.New(anyDescriptor{}), timeevent.New()
	loop, err := ae.New("")
	if err != nil {
		t.Fatal(err)
	}
	defer loop.Close()
	names := map[int]string{6: "Alice", 7: "idle", 8: "idle"}
	for fd := 6; fd <= 8; fd++ {
		if err := table.Add(fd, poller.Writable, s.step); err != nil {
			t.Fatal(err)
		}
		s.clients[fd] = &client{list.Add(0, timeevent.Event{After: 5 * time.Second, Fire: func() {}})}
	}
	list.Add(0, timeevent.Event{Every: time.Second, Fire: s.report})
	loop.SetBeforeSleep(s.report)
	if err := loop.Post(s.report); err != nil {
		t.Fatal(err)
	}
	Note(s)
	Note(table)
	Note(list)
	Note(loop)

	step, report, literal := &Func{Func: "step"}, &Func{Func: "report"}, &Func{Func: "func in " + t.Name()}
	want := Program{
		Map:    []Entry{{6, "Alice", nil, step}, {7, "2 idle", nil, step}},
		Timers: []Timer{{4, 1000, 1000, report, ""}, {1, 5000, 0, literal, "Alice"}, {2, 5000, 0, literal, "2 idle"}},
		Inbox:  []Func{*report},
		Hook:   report,
	}
	if diff := cmp.Diff(want, Read(func(fd int) string { return names[fd] }), cmpopts.IgnoreFields(Func{}, "File", "Line")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAChangedStructureIsLeftOut(t *testing.T) {
	type Table struct{ events []int }
	type List struct{ ring struct{ next int } }
	noted = nil
	Note(&Table{events: []int{1}})
	Note(&List{ring: struct{ next int }{next: 1}})
	if got := Read(nil); got.Map != nil || len(got.Timers) > 0 {
		t.Errorf("got %+v", got)
	}
}
