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

// A room is an unpacked archive, on a machine with no git, network or module cache.
type room struct {
	dir         string
	environment []string
}

func unpack(t *testing.T, students bool, buildCache string) room {
	t.Helper()
	dir, moduleCache := t.TempDir(), t.TempDir()
	archive := filepath.Join(dir, "course.tar.gz")
	if err := pack(t.Context(), must(course.Root()), archive, students); err != nil {
		t.Fatal(err)
	}
	if err := proc.Run(t.Context(), exec.Command("tar", "-xzf", archive, "-C", dir)); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(dir, folder, ".bin")); err == nil {
		t.Error("built programs were packed")
	}
	return room{filepath.Join(dir, folder), []string{
		"PATH=" + pathWithoutGitOrNode(t), "HOME=" + t.TempDir(), "GOENV=off", "GOFLAGS=-modcacherw",
		"GOPROXY=off", "GOMODCACHE=" + moduleCache, "GOCACHE=" + buildCache,
		fmt.Sprint("PORTBASE=", must(proc.FreePort())-7),
	}}
}

func (r room) start(t *testing.T, command string) *proc.Process {
	t.Helper()
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = r.dir, r.environment
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Minute)
	t.Cleanup(cancel)
	p := must(proc.Spawn(ctx, cmd))
	t.Cleanup(p.Stop)
	return p
}

// try takes pairs: a command that must succeed, and something that it must print.
func (r room) try(t *testing.T, pairs [][2]string) {
	t.Helper()
	for _, pair := range pairs {
		command, want := pair[0], pair[1]
		t.Run(command[:min(len(command), 32)], func(t *testing.T) {
			p := r.start(t, command)
			if err := p.Wait(); err != nil || !strings.Contains(p.Output(), want) {
				t.Errorf("want success and %q; got %v:\n%s", want, err, p.Output())
			}
		})
	}
}

func TestUnpackedArchiveWorksWithNoGitNetworkOrModuleCache(t *testing.T) {
	buildCache := t.TempDir()
	t.Run("whole", func(t *testing.T) {
		r := unpack(t, false, buildCache)
		server := r.start(t, "make run")
		if err := server.Await(t.Context(), func(out string) bool { return strings.Contains(out, "listening on") }); err != nil {
			t.Fatal(err)
		}
		r.try(t, [][2]string{
			{"echo PING | make connect", "+PONG"},
			{"make doctor", "Ready"},
			{"make demo STEP=01", ""},
			{"! make exercise NAME=echo-loop", "make hint"},
			{"cp docs/answers/exercises/echo-loop/solution.go step01-blocking-io/exercises/echo-loop/exercise.go && " +
				"make exercise NAME=echo-loop", "passes"},
			{"grep -q bespoke docs/_site/slides/*.html && make slides book", "index.html"},
			{"go -C docs/lab list -f '{{.Dir}}' eventloop/step07-full-loop/ae", folder + "/step07-full-loop/ae"},
			{"make new && make catchup STAGE=6 && make stage STAGE=6", "stage 6 passes"},
			{"cd myloop && go vet .", ""},
			// Chapter 10's recipe, with its own sketch.
			{`course=$PWD && mkdir ../countdown && cd ../countdown && go mod init countdown && ` +
				`go mod edit -replace eventloop="$course" && ` +
				`sed -n '/^package main/,/^}/p' "$course/docs/10-your-own-programs.md" > main.go && ` +
				`cp "$course/go.sum" . && GOPROXY="file://$course/docs/_modules" go mod tidy && go run .`, "tick"},
			{"mkdir handins && cp -R myloop handins/a && make grade DIR=handins STAGE=2", "2 of 2"},
		})
	})
	t.Run("students", func(t *testing.T) {
		unpack(t, true, buildCache).try(t, [][2]string{
			// A line of an exercise's answer, and the heading of a hint's last fold.
			{"! grep -rlF -e 'rest = rest[sent:]' -e 'Why the answer is right</' docs --include='*.html' --include='*.js' " +
				"--include='*.md' --include='solution.*' && ! test -e docs/workshop/guide.md -o -e docs/answers/myloop/loop.go", ""},
			{"! grep -l 'class=.bespoke-marp-note. data-index' docs/_site/slides/*.html", ""},
			{"make new && ! make stage", "stage 1 does not pass yet"},
			{"make hint STAGE=1 && ! make solution STAGE=1 && ! make catchup STAGE=1", "without the solutions"},
			{"make reset NAME=hot-idle && make slides book", "index.html"},
			{"make test", ""},
		})
	})
}
