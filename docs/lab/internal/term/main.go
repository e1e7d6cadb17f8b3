package term

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// ErrReported makes [Main] fail without a word, for a tool that has already
// explained itself.
var ErrReported = errors.New("failed")

// Main runs a tool and exits: with 0, with 1 and the error on one line, or
// with 130 if interrupted. Ctrl-C ends the context, as does a closed pipe on
// standard output; a second Ctrl-C ends the tool. However it ends, what the tool
// and its children put in the temporary folder is removed.
func Main(run func(ctx context.Context) error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	interrupts, pipes := make(chan os.Signal, 2), make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	signal.Notify(pipes, syscall.SIGPIPE)
	go func() {
		<-interrupts
		cancel()
		<-interrupts
		exit(130)
	}()
	go func() {
		for range pipes {
			if outputIsClosed() { // a write to a closed socket raises SIGPIPE too
				cancel()
			}
		}
	}()

	defer removeTemporary() // after a panic
	dir, err := MkdirTemp(sharedTemp, "loop")
	if err == nil {
		err = errors.Join(os.Setenv("TMPDIR", dir), run(ctx))
	}
	ClearProgress()
	switch {
	case err == nil:
		exit(0)
	case ctx.Err() != nil:
		exit(130)
	case !errors.Is(err, ErrReported):
		fmt.Fprintf(os.Stderr, "%s: %v\n", filepath.Base(os.Args[0]), err)
	}
	exit(1)
}

func outputIsClosed() bool {
	fds := []unix.PollFd{{Fd: 1, Events: unix.POLLOUT}}
	_, err := unix.Poll(fds, 0)
	return err == nil && fds[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
}

// sharedTemp is the temporary folder as it was before Main gave the tool its own.
var sharedTemp = os.TempDir()

var temporary struct {
	sync.Mutex
	dirs []string
}

// MkdirTemp is [os.MkdirTemp] for a folder outside the temporary one, which
// [Main] should remove too.
func MkdirTemp(parent, pattern string) (string, error) {
	temporary.Lock()
	defer temporary.Unlock()
	dir, err := os.MkdirTemp(parent, pattern)
	if err == nil {
		temporary.dirs = append(temporary.dirs, dir)
	}
	return dir, err
}

func removeTemporary() {
	temporary.Lock()
	defer temporary.Unlock()
	for _, dir := range temporary.dirs {
		// A child that is still running cannot add to a folder that has moved.
		if os.Rename(dir, dir+".gone") == nil {
			_ = os.RemoveAll(dir + ".gone")
		}
	}
}

// Exec replaces the tool with another program, having tidied up as [Main] would.
func Exec(argv []string) error {
	removeTemporary()
	if err := os.Setenv("TMPDIR", sharedTemp); err != nil {
		return err
	}
	return syscall.Exec(argv[0], argv, os.Environ())
}

func exit(status int) {
	removeTemporary()
	os.Exit(status)
}
