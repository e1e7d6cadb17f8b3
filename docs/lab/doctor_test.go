package lab

import (
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"eventloop/docs/lab/internal/labtest"
)

func fakeGo(version string) string {
	return `case $1 in version) echo go version go` + version + ` linux/amd64;; env) [ $2 != CGO_ENABLED ] || echo 1;; esac`
}

// doctor runs the script on a made-up machine: a healthy one, but for the
// programs given as shell scripts. An empty script is a missing program.
func doctor(t *testing.T, prelude string, programs map[string]string) (output string, ready bool) {
	t.Helper()
	bin := t.TempDir()
	scripts := map[string]string{"go": fakeGo("1.26.0"), "make": "echo GNU Make", "uname": "echo Linux", "apt-get": ":", "step01": ":"}
	for _, name := range []string{"awk", "dirname", "grep", "netstat"} {
		if path, err := exec.LookPath(name); err == nil {
			scripts[name] = fmt.Sprintf(`exec %q "$@"`, path)
		}
	}
	maps.Copy(scripts, programs)
	for name, script := range scripts {
		if script == "" {
			continue
		}
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command(labtest.Need(t, "sh"), "-c", prelude+"\n/bin/sh doctor.sh")
	cmd.Env = []string{"PATH=" + bin, "EVENTLOOP_BIN=" + bin}
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

func TestDoctorFindsEachFaultAndGivesItsRemedy(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	port := listener.Addr().(*net.TCPAddr).Port

	type machine = map[string]string
	for _, c := range []struct {
		name, prelude string
		programs      machine
		ready         bool
		want          string
	}{
		{"healthy", "", nil, true, "ok       Go 1.26.0"},
		{"no Go", "", machine{"go": ""}, false, "PROBLEM  Go was not found"},
		{"old Go", "", machine{"go": fakeGo("1.9.7")}, false, "older than 1.26.0\n         Install Go"},
		{"newer Go", "", machine{"go": fakeGo("1.100rc1")}, true, "ok       Go 1.100rc1"},
		{"modules to fetch", "", machine{"go": `[ $1 != list ] && ` + fakeGo("1.26.1")}, true, "go mod download"},
		{"the build fails", "", machine{"go": `[ $1 = build ] && echo no room && exit 1; ` + fakeGo("1.26.1")}, false, "Go says:\n         no room"},
		{"built for another system", "", machine{"step01": "exit 126"}, false, "Unset GOOS"},
		{"a go.work above", "", machine{"go": `[ "$2" = GOWORK ] && echo /go.work; ` + fakeGo("1.26.1")}, true, "GOWORK=off"},
		{"no make", "", machine{"make": ""}, false, "apt-get install make"},
		{"macOS", "", machine{"uname": "echo Darwin"}, true, "brew install redis"},
		{"macOS needs no container", "", machine{"uname": "echo Darwin"}, true, "model of the kernel"},
		{"Git Bash", "", machine{"uname": "echo MINGW64_NT"}, false, "wsl --install"},
		{"WSL1", "", machine{"uname": `[ $1 = -r ] && echo 4.4.0-19041-Microsoft || echo Linux`}, false, "--set-version"},
		{"few descriptors", "ulimit -n 256", nil, true, "descriptor limit: 256, too few"},
		{"port taken", fmt.Sprint("export PORTBASE=", port-3), nil, true, fmt.Sprintf("port %d, which step 03 uses", port)},
		{"bad PORTBASE", "export PORTBASE=x", nil, false, "not a port number"},
		{"no strace", "", nil, true, "apt-get install strace"},
		{"strace forbidden", "", machine{"strace": "exit 1"}, true, "SYS_PTRACE"},
	} {
		t.Run(c.name, func(t *testing.T) {
			output, ready := doctor(t, c.prelude, c.programs)
			if ready != c.ready || !strings.Contains(output, c.want) || strings.Contains(output, "doctor.sh:") {
				t.Errorf("want ready=%v and %q; got ready=%v:\n%s", c.ready, c.want, ready, output)
			}
		})
	}
}
