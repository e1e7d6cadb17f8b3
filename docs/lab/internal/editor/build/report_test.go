package build

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/lab/internal/verdict"
)

func TestAComplaintKeepsItsPlaceAndItsOtherLines(t *testing.T) {
	got := Complaint("/src/a/x.go:3:7: not enough arguments\n\thave ()\neventloop/a/y.go:9: unused\ntoo many errors\n").Report()
	want := Report{
		Summary: "It does not compile.", Details: "too many errors\n",
		Problems: []Problem{{"a/x.go", 3, 7, "not enough arguments\nhave ()"}, {"a/y.go", 9, 0, "unused"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestChecksPassOnlyIfTheyRanToTheEnd(t *testing.T) {
	const begun = "\x16=== RUN   TestAnswer\n\x16=== RUN   TestAnswer/it_works\n"
	const ended = "no newline\x16--- PASS: TestAnswer/it_works (0.00s)\n\x16--- PASS: TestAnswer (0.00s)\n\x16PASS\n"
	for _, c := range []struct {
		ending Ending
		want   verdict.Status
	}{
		{Ending{How: "exit", Output: begun + ended}, verdict.Passes},
		{Ending{How: "exit", Output: begun}, verdict.Fails},
		{Ending{How: "exit", Output: begun + "--- PASS: TestAnswer/it_works\n--- PASS: TestAnswer\n"}, verdict.Fails},
		{Ending{How: "stuck", Output: begun, Code: -1}, verdict.Fails},
	} {
		got := c.ending.Judge("it", "a", nil)
		if got.Good != (c.want == verdict.Passes) || !cmp.Equal(got.Facts, []verdict.Fact{{Name: "it works", Status: c.want}}) {
			t.Errorf("%+v gave %+v", c.ending, got)
		}
	}
}

func TestAPanicPointsAtTheReadersOwnFrame(t *testing.T) {
	ending := Ending{How: "exit", Code: 2, Output: "a log line names x.go:1\npanic: no\n\n" +
		"strings.Repeat()\n\tstrings/x.go:5 +0x1\nmain.f()\n\teventloop/a/x.go:12 +0x2\n"}
	got := ending.Explain(map[string]string{"a/x.go": ""}).Problems
	if diff := cmp.Diff([]Problem{{"a/x.go", 12, 0, "panic: no"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestASceneBlamesNoLineOfItsHistory(t *testing.T) {
	got := Ending{How: "exit", Code: 1, Output: "\x16=== RUN   TestScenes\n\x16=== RUN   TestScenes/it\n" +
		"    expected: every byte\n    happened: some were lost\n    the last calls:\n    x.go:14 accept(3)\n    to see seed 1 again: make\n" +
		"\x16--- FAIL: TestScenes/it (0.00s)\n"}.Judge("it", "a", map[string]string{"a/x.go": ""})
	if got.Problems != nil || !strings.Contains(got.Details, "accept(3)") || strings.Contains(got.Details, "make") {
		t.Errorf("it gave %+v", got)
	}
}
