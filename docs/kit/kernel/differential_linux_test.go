package kernel_test

import (
	"flag"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"eventloop/docs/kit/kernel/overlay"
)

var (
	firstSeed = flag.Int("first", 1, "the first seed of the comparison with Linux")
	seeds     = flag.Int("seeds", 500, "how many sequences of calls to compare with Linux")
)

func output(t *testing.T, name string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, &complaints)
	}
	return string(out)
}

func TestTheModelAnswersAsLinuxDoes(t *testing.T) {
	dir := t.TempDir()
	onModel, err := overlay.Build(overlay.Options{Root: "../../..", Dirs: []string{"cmd/calls"}, Out: dir})
	if err != nil {
		t.Fatal(err)
	}
	linux, model := filepath.Join(dir, "linux"), filepath.Join(dir, "model")
	output(t, "go", "build", "-o", linux, "./cmd/calls")
	output(t, "go", "build", "-o", model, "-overlay", onModel.Path, "./cmd/calls")
	if !strings.Contains(output(t, "go", "tool", "nm", model), "kernel.(*Kernel).EpollWait") {
		t.Fatal("the overlay did not put the program on the model")
	}
	run := func(program string, seed, count int) []string {
		return strings.Split(output(t, program, strconv.Itoa(seed), strconv.Itoa(count)), "\n\n")[:count]
	}

	const batch, mostShown = 500, 5
	calls, failures, repeated, wrong := 0, 0, 0, 0
	for first, end := *firstSeed, *firstSeed+*seeds; first < end; first += batch {
		count := min(batch, end-first)
		wants := run(linux, first, count)
		for i, got := range run(model, first, count) {
			// A busy Linux may deliver a packet late, so ask it again before blaming the model.
			for try := 0; got != wants[i] && try < 3; try++ {
				wants[i] = run(linux, first+i, 1)[0]
				repeated++
			}
			lines := strings.Count(got, "\n") + 1
			calls, failures = calls+lines, failures+lines-strings.Count(got, "<nil>")
			if got != wants[i] {
				t.Errorf("seed %d:\n%s", first+i, firstDifference(wants[i], got))
				if wrong++; wrong == mostShown {
					t.FailNow()
				}
			}
		}
	}
	t.Logf("%d sequences, %d calls, of which %d fail; Linux was asked again %d times", *seeds, calls, failures, repeated)
}

func firstDifference(linux, model string) string {
	want, got := strings.Split(linux+"\n(the end)", "\n"), strings.Split(model+"\n(the end)", "\n")
	at := 0
	for want[at] == got[at] {
		at++
	}
	return strings.Join(want[:at], "\n") + "\nLinux: " + want[at] + "\nmodel: " + got[at]
}
