package proc

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/modfile"

	"eventloop/docs/lab/internal/course"
)

var (
	goLine  = regexp.MustCompile(`(?m)^go \S+`)
	sysLine = regexp.MustCompile(`golang.org/x/sys v\S+`)
	sysSums = regexp.MustCompile(`(?m)^golang.org/x/sys .*`)
)

// Module returns a go.mod and go.sum for a learner's loop, under the name that
// it has. They allow only the course's Go and x/sys, so no network is needed.
func (p Package) Module() (map[string]string, error) {
	theirs, _ := os.ReadFile(p.atTop("go.mod")) // there may be none
	name := cmp.Or(modfile.ModulePath(theirs), "myloop")
	mod, err1 := course.ReadText(filepath.Join(p.Root, "go.mod"))
	sum, err2 := course.ReadText(filepath.Join(p.Root, "go.sum"))
	return map[string]string{
		"go.mod": fmt.Sprintf("module %s\n\n%s\n\nrequire %s\n", name, goLine.FindString(mod), sysLine.FindString(mod)),
		"go.sum": strings.Join(sysSums.FindAllString(sum, -1), "\n") + "\n",
	}, errors.Join(err1, err2)
}

// ModuleTop returns the folder that holds all of the learner's program in dir. That
// is dir, unless it imports from a module just above it, as cmd/server often does.
func ModuleTop(root, dir string) string {
	for _, up := range []string{".", "..", "../.."} {
		top := filepath.Join(dir, up)
		mod, err := os.ReadFile(filepath.Join(top, "go.mod"))
		if err != nil {
			continue
		}
		inModule, imported := regexp.MustCompile(`"`+regexp.QuoteMeta(modfile.ModulePath(mod))+`["/]`), false
		WalkSources(dir, func(_ string, text []byte) { imported = imported || inModule.Match(text) })
		if imported && top != root {
			return top
		}
		break
	}
	return dir
}

func (p Package) atTop(name string) string { return filepath.Join(cmp.Or(p.Top, p.Dir), name) }

// Workspace returns a go.work that holds only the module with this go.mod.
func Workspace(goMod string) string { return goLine.FindString(goMod) + "\n\nuse .\n" }

// LacksModule reports whether go.mod or go.sum is gone or empty. go mod tidy
// empties go.sum, in a loop that does not use x/sys yet.
func (p Package) LacksModule() bool { return p.size("go.mod") <= 0 || p.size("go.sum") <= 0 }

func (p Package) has(name string) bool { return p.size(name) >= 0 }

// size is -1 for a file that is not there.
func (p Package) size(name string) int64 {
	info, err := os.Stat(p.atTop(name))
	if err != nil {
		return -1
	}
	return info.Size()
}

// Go returns a go command that runs in p's folder.
func (p Package) Go(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir = p.Dir
	cmd.Env = cmd.Environ() // with PWD: go would else follow links, and miss an overlay's paths
	if !p.OurModule && !p.has("go.mod") {
		return cmd
	}
	cmd.Env = append(cmd.Env, "GOWORK=off") // a learner's module is in no workspace above it
	proxy := filepath.Join(p.Root, course.ProxyDir)
	if _, err := os.Stat(proxy); err == nil {
		address := strings.ReplaceAll((&url.URL{Scheme: "file", Path: proxy}).String(), ",", "%2C")
		usual, _ := exec.Command("go", "env", "GOPROXY").Output() // if go cannot run, cmd will say so
		cmd.Env = append(cmd.Env, "GOPROXY="+address+","+strings.TrimSpace(string(usual)))
	}
	return cmd
}
