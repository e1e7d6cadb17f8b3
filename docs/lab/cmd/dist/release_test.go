//go:build release

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
)

// pathWithoutGitOrNode links to every other program that this machine has.
func pathWithoutGitOrNode(t *testing.T) string {
	t.Helper()
	bin := t.TempDir()
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		programs, _ := os.ReadDir(dir) // PATH may name folders that are not there
		for _, program := range programs {
			if name := program.Name(); !matchesAny([]string{"git", "git-*", "node", "npm", "npx"}, name) {
				_ = os.Symlink(filepath.Join(dir, name), filepath.Join(bin, name)) // the first of a name wins
			}
		}
	}
	return bin
}

func TestUnpackedArchiveWorksWithNoGitNetworkOrModuleCache(t *testing.T) {
	room, moduleCache := t.TempDir(), t.TempDir()
	archive := filepath.Join(room, "course.tar.gz")
	if err := pack(t.Context(), must(course.Root()), archive, false); err != nil {
		t.Fatal(err)
	}
	if err := proc.Run(t.Context(), exec.Command("tar", "-xzf", archive, "-C", room)); err != nil {
		t.Fatal(err)
	}
	environment := []string{
		"PATH=" + pathWithoutGitOrNode(t), "HOME=" + t.TempDir(), "GOENV=off",
		"GOPROXY=off", "GOMODCACHE=" + moduleCache, "GOCACHE=" + t.TempDir(),
		fmt.Sprint("PORTBASE=", must(proc.FreePort())-7),
	}
	start := func(t *testing.T, command string) *proc.Process {
		t.Helper()
		cmd := exec.Command("sh", "-c", command)
		cmd.Dir, cmd.Env = filepath.Join(room, folder), environment
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Minute)
		t.Cleanup(cancel)
		p := must(proc.Spawn(ctx, cmd))
		t.Cleanup(p.Stop)
		return p
	}

	server := start(t, "make run")
	if err := server.Await(t.Context(), func(out string) bool { return strings.Contains(out, "listening on") }); err != nil {
		t.Fatal(err)
	}
	const exercise = "step01-blocking-io/exercises/echo-loop"
	for _, c := range []struct{ command, want string }{
		{"echo PING | make connect", "+PONG"},
		{"make doctor", "Ready"},
		{"make demo STEP=01", ""},
		{"! make exercise NAME=echo-loop", "make hint"},
		{"cp docs/answers/exercises/echo-loop/solution.go " + exercise + "/exercise.go && make exercise NAME=echo-loop", ""},
		{"grep -q bespoke docs/_site/slides/*.html && make slides book", "index.html"},
		{"make test", ""},
		{"go -C docs/lab list -f '{{.Dir}}' eventloop/step07-full-loop/ae", folder + "/step07-full-loop/ae"},
	} {
		t.Run(c.command[:min(len(c.command), 32)], func(t *testing.T) {
			p := start(t, c.command)
			if err := p.Wait(); err != nil || !strings.Contains(p.Output(), c.want) {
				t.Errorf("want success and %q; got %v:\n%s", c.want, err, p.Output())
			}
		})
	}
	if fetched := must(filepath.Glob(filepath.Join(moduleCache, "*.*"))); len(fetched) > 0 {
		t.Errorf("modules were fetched: %v", fetched)
	}
}
