package compat

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"eventloop/docs/lab/internal/labtest"
)

// runScript runs a program that takes a port and prints an exchange as JSON.
func runScript(t *testing.T, program, script string, args ...string) {
	t.Helper()
	_, port, err := net.SplitHostPort(startServer(t))
	must(t, err)
	var got exchange
	must(t, json.Unmarshal([]byte(output(t, "", program, append([]string{script, port}, args...)...)), &got))
	got.check(t)
}

// output runs a program to its end. A warning counts as a failure.
func output(t *testing.T, input, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var warnings strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &warnings
	printed, err := cmd.Output()
	if err != nil || warnings.Len() > 0 {
		t.Fatalf("%s: %v\n%s%s", cmd, err, printed, &warnings)
	}
	return string(printed)
}

func TestNpmClientsWorkUnchanged(t *testing.T) {
	node := labtest.Need(t, "node")
	for _, library := range []string{"redis", "ioredis"} {
		t.Run(library, func(t *testing.T) {
			t.Parallel()
			if _, err := os.Stat("node/node_modules/" + library); err != nil {
				lacking(t, "the npm clients: npm ci --prefix docs/lab/compat/node")
			}
			runScript(t, node, "node/"+library+".js")
		})
	}
}

func TestRedisPyWorksUnchanged(t *testing.T) {
	python := labtest.Need(t, "python3")
	if exec.Command(python, "-c", "import redis; redis.Redis(protocol=3)").Run() != nil {
		lacking(t, "redis-py 5 or later, where python3 can import it")
	}
	for _, protocol := range []string{"2", "3"} { // its default depends on its version
		runScript(t, python, "python/exchange.py", protocol)
	}
}
