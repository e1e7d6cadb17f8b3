package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/kit/steptest"
	"eventloop/docs/lab/internal/course"
)

// These tests are not parallel: the guard kills what this process has started.

func TestABadHandInCostsOnlyItsOwnRow(t *testing.T) {
	f, class := ownLoop(t)
	student := func(dir string) loop { return class.loop(filepath.Join(class.dir, dir), "") }
	program := func(dir, text string) { f.write(filepath.Join(class.dir, dir, "main.go"), "package main\n"+text) }
	program("=1+1", `import "eventloop/step01-blocking-io/sock"; func main() { sock.Listen("") }`)
	program("crash", `import _ "net"; func main() { panic("oh") }`)
	program("greedy", `import "time"; func main() { b := make([]byte, 300<<20); for i := range b { b[i] = 1 }; time.Sleep(time.Hour) }`)
	program("layout/cmd/server", `import "theirs/internal/util"; func main() { util.Run() }`)
	f.write(filepath.Join(class.dir, "layout/internal/util/util.go"), "package util\nimport _ \"net\"\nfunc Run() {}")
	f.write(filepath.Join(class.dir, "layout/go.mod"), "module theirs\n")
	f.write(filepath.Join(class.dir, "empty/notes.txt"), "")
	f.write(filepath.Join(class.dir, "late.zip"), "")
	f.ours(student("zipped/work/myloop"), 1)
	f.write(filepath.Join(class.dir, "zipped/work/myloop/go.mod"), "module theirs\ngo 9.0\n")

	out := filepath.Join(t.TempDir(), "marks")
	f.expect(true, append(class.args("grade -stage 1"), "--", "-out", out, "-memory", "250MiB"), "runs each student's code", "late.zip")
	text, err := course.ReadText(out + ".csv")
	steptest.Must(t, err)
	got, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\uFEFF"))).ReadAll()
	steptest.Must(t, err)
	for _, row := range got {
		row[5], _, _ = strings.Cut(strings.TrimSuffix(row[5], "some checks were skipped"), ":")
	}
	want := [][]string{
		{"name", "total", "stage 1", "imports net", "imports course", "notes"},
		{"'=1+1", "0", "0", "no", "yes", "does not compile"},
		{"crash", "0", "0", "yes", "no", "does not start"},
		{"empty", "0", "0", "no", "no", "could not be checked"},
		{"greedy", "0", "0", "no", "no", "does not start; stopped at the memory limit of 250 MiB"},
		{"layout", "0", "0", "yes", "no", "does not start"},
		{"zipped", "1", "1", "no", "no", ""},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	var rows []markRow
	data, err := os.ReadFile(out + ".json")
	steptest.Must(t, err)
	steptest.Must(t, json.Unmarshal(data, &rows))
	if crash := rows[1].Stages[0]; rows[0].Name != "=1+1" || !strings.Contains(strings.Join(crash.Output, "\n"), "panic: oh") {
		t.Errorf("the JSON lacks the true name, or the cause:\n%s", data)
	}
}

func TestTheProgramInAHandInIsFound(t *testing.T) {
	f, class := ownLoop(t)
	for i, c := range []struct{ cmd, files, want string }{
		{"", "docs/answers/myloop/main.go step01-blocking-io/main.go", "."},
		{"", "docs/answers/myloop/main.go a/b/c/work/main.go", "a/b/c/work"},
		{"", "Backup/main.go MyLoop/main.go myloop.1.saved/main.go", "MyLoop"},
		{"", "lib.go cmd/server/main.go", "cmd/server"},
		{"", "old/main.go new/main.go", "new marked new, but there is also old"},
		{"python3 ./src/server.py", "week1/src/server.py server.py", "week1"},
		{"cargo run --", "src/main.rs", "."},
	} {
		name := fmt.Sprint(i)
		for file := range strings.FieldsSeq(c.files) {
			f.write(filepath.Join(class.dir, name, file), "package "+strings.TrimSuffix(filepath.Base(file), ".go"))
		}
		student, doubt := class.loop(class.dir, c.cmd).handIn(name)
		if got := strings.TrimSpace(relative(filepath.Join(class.dir, name), student.dir) + " " + doubt); got != c.want {
			t.Errorf("among %s: got %q, want %q", c.files, got, c.want)
		}
	}
}

func TestAHandInThatHangsIsStoppedAtTheTimeLimit(t *testing.T) {
	_, l := ownLoop(t)
	l = l.loop("", "while :; do sleep 0.01; done; :")
	list, err := l.upTo("2")
	steptest.Must(t, err)
	l.checks, err = l.buildChecks(t.Context())
	steptest.Must(t, err)
	want := markRow{
		Notes:  []string{"stopped at the time limit of 300ms"},
		Stages: []stageMark{{Stage: 1, Result: "not checked"}, {Stage: 2, Result: "not checked"}},
	}
	if diff := cmp.Diff(want, l.mark(t.Context(), list, limits{300 * time.Millisecond, 1 << 30})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestANameStaysTextInASpreadsheet(t *testing.T) {
	for name, want := range map[string]string{
		"Zoë": `"Zoë"`, "李雷": `"李雷"`, "May Lee": `"May Lee"`, `a"b;=1`: `"a""b;=1"`,
		"=1+1": `"'=1+1"`, "@a": `"'@a"`, " =1": `"' =1"`, "-2": `"'-2"`, "0012": `"'0012"`, "mar1": `"'mar1"`, "True": `"'True"`,
	} {
		if got := textCell(name); got != want {
			t.Errorf("%q gave %s, want %s", name, got, want)
		}
	}
}
