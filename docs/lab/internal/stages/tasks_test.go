package stages

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"eventloop/docs/kit/steptest"
)

var (
	callsBlock = regexp.MustCompile("(?s)\n## What you need\n.*?\n## ")
	fenced     = regexp.MustCompile("(?s)```text\n(.*?)```")
	function   = regexp.MustCompile(`^(\w+\.\w+)(\(.*)$`)
	method     = regexp.MustCompile(`^\((\*?\w+\.\w+)\)\.(\w+)(\(.*)$`)
	structure  = regexp.MustCompile(`^(\w+\.\w+)\{(.*)\}$`)
	constant   = regexp.MustCompile(`\bunix\.[A-Z][A-Z_]+\b`)
	onlyBSD    = regexp.MustCompile(`Kqueue|Kevent|\.EV`)
)

// claims turns what a task says of calls, fields and constants into declarations that compile only if it is true.
func claims(t *testing.T, task string) (all []string) {
	t.Helper()
	for _, name := range constant.FindAllString(task, -1) {
		all = append(all, "const _ = "+name)
	}
	for _, block := range fenced.FindAllStringSubmatch(callsBlock.FindString(task), -1) {
		for line := range strings.SplitSeq(strings.TrimSpace(block[1]), "\n") {
			if m := function.FindStringSubmatch(line); m != nil {
				all = append(all, fmt.Sprintf("var _ func%s = %s", m[2], m[1]))
			} else if m := method.FindStringSubmatch(line); m != nil {
				all = append(all, fmt.Sprintf("var _ func%s = (*new(%s)).%s", m[3], m[1], m[2]))
			} else if m := structure.FindStringSubmatch(line); m != nil {
				for field := range strings.SplitSeq(m[2], "; ") {
					name, kind, _ := strings.Cut(field, " ")
					all = append(all, fmt.Sprintf("var _ %s = %s{}.%s", kind, m[1], name))
				}
			} else if !strings.HasPrefix(line, "    ") {
				t.Errorf("%q is neither a signature nor an indented note", line)
			}
		}
	}
	return all
}

func TestTheTasksGiveTrueSignatures(t *testing.T) {
	all, err := List(root)
	steptest.Must(t, err)
	for system, lacks := range map[string]*regexp.Regexp{"linux": onlyBSD, "darwin": regexp.MustCompile(`(?i)epoll`)} {
		source := `package claims
import ("bytes"; "errors"; "flag"; "fmt"; "log"; "net/netip"; "os"; "os/signal"; "strconv"; "strings"; "sync"; "time")
import "golang.org/x/sys/unix"
`
		for _, stage := range all {
			for _, claim := range claims(t, read(t, stage.Task)) {
				if !lacks.MatchString(claim) {
					source += fmt.Sprintf("//line %s:1\n%s\n", stage.Task, claim)
				}
			}
		}
		file := filepath.Join(t.TempDir(), "claims.go")
		steptest.Must(t, os.WriteFile(file, []byte(source), 0o666))
		cmd := exec.Command("go", "build", file)
		cmd.Env = append(os.Environ(), "GOOS="+system)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("for %s: %v\n%s", system, err, output)
		}
	}
}
