package main

import (
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/report"
)

func TestEachDemoShowsItsWall(t *testing.T) {
	root, err := course.Root()
	if err != nil {
		t.Fatal(err)
	}
	var all sync.WaitGroup // they mostly wait, so more at once than t.Parallel allows
	defer all.Wait()
	for i, want := range [][]string{
		{"once A has left", "with A still there", "A blocked read holds its thread"},
		{"hearing EAGAIN"},
		{"hands the kernel the whole list"},
		{"we read 4 4 ready silent", "nil pointer", `console: "status\n"`, "together"},
		{"still open after", "closed after", "silence is not an event"},
		{"signal: interrupt", "status 0", "the flag went unseen"},
		{"in the callback 5 of 5", "every client waited"},
	} {
		step := course.Steps[i]
		all.Go(func() {
			t.Run(step.Dir, func(t *testing.T) {
				if step.LinuxOnly {
					steptest.NeedLinux(t)
				}
				var out strings.Builder
				d := &demo{out: &out, root: root, bin: t.TempDir(), second: time.Second / 2}
				d.keyboard = strings.NewReader("a\n") // wrong every time
				if err := d.show(t.Context(), step); err != nil {
					t.Fatalf("%v\n%s", err, &out)
				}
				words := strings.Join(strings.Fields(out.String()), " ")
				for _, phrase := range append(want, "What happened:") {
					if !strings.Contains(words, phrase) {
						t.Errorf("%q is missing from\n%s", phrase, &out)
					}
				}
				for line := range strings.SplitSeq(out.String(), "\n") {
					if utf8.RuneCountInString(line) > report.Width {
						t.Errorf("too wide: %s", line)
					}
				}
			})
		})
	}
}

func TestSelectIsNotBlamedUnlessItsCostGrew(t *testing.T) {
	flat := crowded{cpu: []time.Duration{10, 11}}
	steep := crowded{cpu: []time.Duration{10, 90}}
	for _, runs := range [][]crowded{{flat, flat}, {steep, steep}, {flat}} {
		if got := concludeSelect(runs, 1000); got != unclear {
			t.Errorf("%v led to %q", runs, got.conclusion)
		}
	}
	got := concludeSelect([]crowded{steep, flat}, 1000).conclusion
	if !strings.Contains(got, "9.0 times") || strings.Contains(got, "was full") {
		t.Errorf("got %q", got)
	}
}

func TestPredictionIsReadAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]int{"b\n": 1, " C) \r\n": 2, "\n": -1, "": -1, "z\na\n": 0} {
		d := &demo{out: &strings.Builder{}, keyboard: strings.NewReader(typed)}
		if got, err := d.predict(t.Context(), blocking); got != want || err != nil {
			t.Errorf("%q was read as %d, %v; want %d", typed, got, err, want)
		}
	}
}
