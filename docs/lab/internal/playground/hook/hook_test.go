package hook

import (
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"eventloop/docs/lab/internal/course"
)

func TestEachStructureIsHookedAndKeepsItsLines(t *testing.T) {
	for _, file := range []string{
		"step02-busy-poll/server.go", "step06-time-events/server.go", "step05-file-events/fileevent/fileevent.go",
		"step06-time-events/timeevent/timeevent.go", "step07-full-loop/ae/turn.go",
	} {
		source, err := course.ReadText("../../../../../" + file)
		if err != nil {
			t.Fatal(err)
		}
		hooked := Add(source)
		_, err = parser.ParseFile(token.NewFileSet(), file, hooked, 0)
		if err != nil || !strings.Contains(hooked, "_peek.Note(") || strings.Count(hooked, "\n") != strings.Count(source, "\n") {
			t.Errorf("%s: error %v, in:\n%s", file, err, hooked)
		}
	}
}
