//go:build unix

package overlay_test

import (
	"bufio"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/kit/kernel/bridge"
	"eventloop/docs/kit/kernel/overlay"
)

const root = "../../../.."

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// module makes a learner's module, for an older Go and without x/sys.
func module(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my loop")
	must(t, os.Mkdir(dir, 0o755))
	files["go.mod"] = "module myloop\n\ngo 1.21\n"
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

func build(t *testing.T, options overlay.Options) (program string) {
	t.Helper()
	options.Root, options.Out = root, t.TempDir()
	result, err := overlay.Build(options)
	must(t, err)
	program = filepath.Join(options.Out, "program")
	cmd := exec.CommandContext(t.Context(), "go", "build", "-overlay", result.Path, "-o", program)
	cmd.Dir = options.Dirs[0]
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

const greeter = `package main

import (
	"fmt"
	"syscall"
)

func main() {
	ln, _ := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	syscall.Bind(ln, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}})
	syscall.Listen(ln, 1)
	addr, _ := syscall.Getsockname(ln)
	fmt.Printf("127.0.0.1:%d\n", addr.(*syscall.SockaddrInet4).Port)
	fd, _, _ := syscall.Accept(ln)
	syscall.Write(fd, make([]byte, 4<<20))
	syscall.Write(fd, []byte(greeting))
	syscall.Close(fd)
}
`

func TestALearnersModuleServesARealClientToTheLastByte(t *testing.T) {
	dir := module(t, map[string]string{
		"main.go":        "an answer replaces this",
		"answer.txt":     greeter,
		"poll_linux.go":  "package main\n\nconst greeting = `epoll`\n",
		"poll_darwin.go": "package main\n\nconst greeting = `kqueue`\n",
	})
	base := map[string]string{filepath.Join(dir, "main.go"): filepath.Join(dir, "answer.txt")}
	for system, want := range map[string]string{"": "epoll", "darwin": "kqueue"} {
		cmd := exec.CommandContext(t.Context(), build(t, overlay.Options{Dirs: []string{dir}, Base: base, System: system}))
		var notice strings.Builder
		cmd.Stderr = &notice
		out, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		addr, err := bufio.NewReader(out).ReadString('\n')
		must(t, err)
		conn, err := net.Dial("tcp", strings.TrimSpace(addr))
		must(t, err)
		defer conn.Close()
		must(t, conn.SetDeadline(time.Now().Add(time.Minute)))
		got, err := io.ReadAll(conn)
		must(t, err)
		must(t, cmd.Wait())
		if len(got) != 4<<20+len(want) || !strings.HasSuffix(string(got), want) || notice.String() != bridge.Notice+"\n" {
			t.Errorf("got %d bytes and the notice %q, want 4 MiB and then %q", len(got), &notice, want)
		}
	}
}

func TestWhatTheModelLacksIsNamedWithItsLine(t *testing.T) {
	const uses = "package main\n\nimport sys \"golang.org/x/sys/unix\"\n\nvar a, b = sys.Read, sys.TimerfdCreate\n"
	dir := module(t, map[string]string{"main.go": uses, "main_test.go": uses, "bsd.go": "//go:build !linux\n\n" + uses})
	_, err := overlay.Build(overlay.Options{Root: root, Dirs: []string{dir}, Out: t.TempDir()})
	want := filepath.Join(dir, "main.go") + ":5: the model kernel has no sys.TimerfdCreate\n" +
		"if that is spelled right, see what the model has: docs/model-kernel.md"
	if err == nil || err.Error() != want {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

func TestADescriptorFromPackageOSIsRefusedWithItsLine(t *testing.T) {
	_, _, err := overlay.Rewriter{}.Rewrite("a.go", []byte("package p\n\nimport \"os\"\n\nvar a, b = os.Args, os.NewFile(3, ``)\n"))
	if want := "a.go:5: the model kernel cannot share descriptors with os.NewFile; use package unix"; err == nil || err.Error() != want {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

func TestTheModelHasEverythingThatTheCourseUses(t *testing.T) {
	exercises, err := filepath.Glob(root + "/step*/exercises/*")
	must(t, err)
	_, err = overlay.Build(overlay.Options{Root: root, Dirs: append(exercises, root), Tests: true, Out: t.TempDir()})
	must(t, err)
}

func TestRewritingKeepsLineNumbersAndOtherTags(t *testing.T) {
	const source = "\ufeff//go:build (linux || model) && exercise\r\n\r\npackage p\r\n\r\nimport (\r\n\t\"syscall\"\r\n\r\n" +
		"\t\"golang.org/x/sys/unix\"\r\n)\r\n\r\nvar a, b = syscall.EINTR, unix.Read\r\n"
	name, text, err := overlay.Rewriter{Names: overlay.Names{"Read": true, "EINTR": false}}.Rewrite("a_linux_test.go", []byte(source))
	must(t, err)
	want := "//line a_linux_test.go:1:1\n" + strings.NewReplacer("\ufeff", "", "linux || model", "gc || gc",
		`"golang.org/x/sys/unix"`, `unix "eventloop/docs/kit/kernel/unix"`).Replace(source)
	if diff := cmp.Diff([]string{"a_linux_model_test.go", want}, []string{name, string(text)}); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
