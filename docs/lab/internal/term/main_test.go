package term

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// tools never remove their temporary folders themselves.
var tools = map[string]func(context.Context) error{
	"stubborn": func(ctx context.Context) error {
		<-ctx.Done()
		fmt.Println("interrupted")
		select {}
	},
	"talkative": func(ctx context.Context) error {
		for ctx.Err() == nil {
			fmt.Println("more")
		}
		return ctx.Err()
	},
	"networked": func(ctx context.Context) error {
		_ = syscall.Kill(os.Getpid(), syscall.SIGPIPE) // as a write to a closed socket does
		select {
		case <-ctx.Done():
		case <-time.After(100 * time.Millisecond):
		}
		return ctx.Err()
	},
	"replaced": func(context.Context) error { return Exec([]string{"/bin/sh", "-c", `[ -d "$TMPDIR" ]`}) },
	"faulty":   func(context.Context) error { panic("a bug") },
}

func TestMain(m *testing.M) {
	if tool := tools[os.Getenv("TOOL")]; tool != nil {
		Main(func(ctx context.Context) error {
			dir, err := os.MkdirTemp("", "scratch")
			fmt.Println(dir, err)
			return tool(ctx)
		})
	}
	os.Exit(m.Run())
}

func TestAToolLeavesNoTemporaryFolderHoweverItEnds(t *testing.T) {
	for tool, want := range map[string]int{"stubborn": 130, "talkative": 130, "networked": 0, "replaced": 0, "faulty": 2} {
		t.Run(tool, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			temp := t.TempDir()
			cmd := exec.CommandContext(ctx, os.Args[0])
			cmd.Env = []string{"TOOL=" + tool, "TMPDIR=" + temp}
			pipe, _ := cmd.StdoutPipe() // fails only if Stdout is set
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			lines := bufio.NewScanner(pipe)
			for lines.Scan() {
				switch tool {
				case "stubborn": // a Ctrl-C for each of its two lines
					_ = cmd.Process.Signal(os.Interrupt)
				case "talkative":
					pipe.Close()
				}
			}
			_ = cmd.Wait()
			left, err := os.ReadDir(temp)
			if got := cmd.ProcessState.ExitCode(); got != want || len(left) > 0 || err != nil {
				t.Errorf("it ended with status %d, want %d, and left %v (%v)", got, want, left, err)
			}
		})
	}
}
