package main

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/report"
)

func TestEveryServerIsMeasuredOrSaysWhyNot(t *testing.T) {
	root, err := course.Root()
	if err != nil {
		t.Fatal(err)
	}
	servers := lineUp()
	if err := build(t.Context(), servers, root, t.TempDir()); err != nil {
		t.Fatal(err)
	}
	p := plan{idle: []int{0, 10, 100}, room: 50, rounds: 1, span: 5 * time.Millisecond, patience: 3 * time.Second}
	if err := p.run(t.Context(), servers); err != nil {
		t.Fatal(err)
	}
	for _, s := range servers {
		got, served, trips := s.samples[0], 50, 2
		if s.name == "01 blocking" {
			served, trips = 1, 1
		}
		if got.served != served || len(got.trips) != trips || got.threads == 0 || got.memory == 0 ||
			errors.Is(got.full, measure.ErrKeptWaiting) != (served == 1) {
			t.Errorf("%s: %+v", s.name, got)
		}
	}
	if text := p.summarise(servers).text(); !strings.Contains(text, "room for only 50 clients") {
		t.Errorf("the limit goes unmentioned in\n%s", text)
	}
}

func TestTheLearnersServerGetsARowEvenIfItCrashes(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my loop")
	steptest.Must(t, course.WriteFile(filepath.Join(dir, "go.mod"), []byte("module mine\n")))
	steptest.Must(t, course.WriteFile(filepath.Join(dir, "main.go"), []byte(`package main
import ("fmt"; "io"; "net")
func main() {
	ln, _ := net.Listen("tcp", "127.0.0.1:0")
	fmt.Println("listening on", ln.Addr())
	for i := 0; i < 20; i++ { c, _ := ln.Accept(); go io.Copy(c, c) }
}`)))
	own, err := learners(t.Context(), dir, "", t.TempDir())
	steptest.Must(t, err)
	p := plan{idle: []int{0, 10, 100}, room: 101, rounds: 1, span: time.Millisecond, patience: steptest.Patience}
	steptest.Must(t, p.run(t.Context(), []*server{own}))
	if text := p.summarise([]*server{own}).text(); len(own.samples[0].trips) != 2 || !strings.Contains(text, "my loop stops at") {
		t.Errorf("want two round trips, and where it stopped:\n%s", text)
	}
	if _, err := learners(t.Context(), "", "Timer List", t.TempDir()); err == nil || !strings.Contains(err.Error(), "select-loop") {
		t.Errorf("an exercise that is no server gave %v, want a list of those that are", err)
	}
}

func TestTableHoldsMediansAndFitsATerminal(t *testing.T) {
	p := plan{idle: []int{0, 10, 100, 1000, 10_000}, room: 10_001, rounds: 3}
	fast, limited := &server{name: "06 time events"}, &server{name: "03 select"}
	for _, us := range []time.Duration{9000, 12_000, 90_000} {
		trips := []time.Duration{us, us, us, 10 * us, 1000 * us}
		fast.samples = append(fast.samples, sample{served: 10_001, trips: trips, threads: 1005, memory: 3 << 20})
		limited.samples = append(limited.samples, sample{
			served: 1013, trips: trips[:4], full: measure.ErrTurnedAway, whyFull: "no bit for it", idleCPU: 99.9,
		})
	}
	single := &server{name: "01 blocking", samples: []sample{{served: 1, full: measure.ErrKeptWaiting}}}
	r := p.summarise([]*server{fast, limited, single})
	want := report.Table{
		{"06 time events", "10,000+", "0.0%", "1,005", "3.0", "12.0", "12.0", "12.0", "120", "12,000"},
		{"03 select", "1,013", "100%", "0", "0", "12.0", "12.0", "12.0", "120", "full"},
		{"01 blocking", "1", "0.0%", "0", "0", "waits", "waits", "waits", "waits", "waits"},
	}
	if diff := cmp.Diff(want, r.table("%s")[1:]); diff != "" {
		t.Error(diff)
	}
	if !strings.Contains(r.text(), "03 select stops at 1,013: no bit for it.") {
		t.Errorf("the reason is missing from\n%s", r.text())
	}
	for line := range strings.SplitSeq(r.text(), "\n") {
		if utf8.RuneCountInString(line) > report.Width {
			t.Errorf("too wide: %s", line)
		}
	}
}
