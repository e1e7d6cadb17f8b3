package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"

	"eventloop/docs/lab/internal/proc"
)

const (
	// A command that says nothing for this long is stuck, even in a first build.
	longestSilence = time.Minute

	maxOutput = 1 << 20
	ctrlC     = "\x03"
	ctrlD     = "\x04"
)

var (
	// Erased lines, escape sequences, and the terminal's echo of Ctrl-C and Ctrl-D.
	control = regexp.MustCompile(`.*\r\x1b\[2?K|\x1b\[[0-9;?]*[A-Za-z]|\^C|\^D\x08\x08`)
	// Lines that say nothing about the course: make's and go's own remarks,
	// which vary by version, and a prompt at which nothing was typed.
	noise = regexp.MustCompile(`^\s*$|^g?make(\[\d+\])?: \*\*\*|^go: downloading |^` + redisPrompt + ` ?$`)
)

// A terminal runs one command on a pseudo-terminal, so that it prints what a
// reader would see, and answers to Ctrl-C and Ctrl-D.
type terminal struct {
	command  string
	want     []expectation // all that the page has shown of it so far
	lastKeys string        // what was last typed in
	ports    ports
	keyboard *os.File
	process  *proc.Process
	ended    chan struct{} // closed once the command is over and its output read

	mu     sync.Mutex
	output []byte
	heard  time.Time // when it last printed
}

// readerEnvironment is ours, less what an enclosing make has put there.
func readerEnvironment() []string {
	drop := []string{"MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES"}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(drop, name)
	})
}

func (d *desk) open(ctx context.Context, command string) (*terminal, error) {
	keyboard, tty, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = tty.Close() }()
	t := &terminal{command: command, ports: d.ports, keyboard: keyboard, ended: make(chan struct{})}

	cmd := exec.Command("bash", "-c", d.ports.fromBook(command))
	cmd.Dir = d.dir
	cmd.Env = append(readerEnvironment(), fmt.Sprint("PORTBASE=", d.ports.base), "GOTMPDIR="+d.scratch,
		"TERM=dumb", "NO_COLOR=1", "PAGER=cat", "GIT_PAGER=cat", "LANGUAGE=en",
		"REDISCLI_HISTFILE=/dev/null", "REDISCLI_RCFILE=/dev/null")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err = pty.Setsize(tty, &pty.Winsize{Rows: 50, Cols: 100}); err == nil {
		t.process, err = proc.Spawn(ctx, cmd)
	}
	if err != nil {
		return nil, errors.Join(err, keyboard.Close())
	}
	go t.read()
	return t, nil
}

func (t *terminal) read() {
	defer close(t.ended)
	buf := make([]byte, 4096)
	for {
		n, err := t.keyboard.Read(buf)
		t.mu.Lock()
		t.heard = time.Now()
		t.output = append(t.output, buf[:min(n, maxOutput-len(t.output))]...)
		t.mu.Unlock()
		if err != nil { // every process has let go of the terminal
			<-t.process.Done()
			return
		}
	}
}

func (t *terminal) close() {
	t.process.Stop()
	// The port is free only once make's children have gone too.
	select {
	case <-t.ended:
	case <-time.After(5 * time.Second):
	}
	_ = t.keyboard.Close()
}

func (t *terminal) hasEnded() bool {
	select {
	case <-t.ended:
		return true
	default:
		return false
	}
}

func (t *terminal) press(keys string) error {
	t.lastKeys = keys
	_, err := t.keyboard.WriteString(t.ports.fromBook(keys))
	return err
}

// screen returns the finished lines, and the one that the cursor is on.
func (t *terminal) screen() (lines []string, cursor string) {
	ended := t.hasEnded()
	t.mu.Lock()
	text := string(t.output)
	t.mu.Unlock()
	if ended {
		text += "\n"
	}
	lines = strings.Split(t.ports.toBook(control.ReplaceAllString(text, "")), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndex(line, "\r")+1:] // a progress line overwrites itself
	}
	last := len(lines) - 1
	cursor = lines[last]
	return slices.DeleteFunc(lines[:last], noise.MatchString), cursor
}

var (
	errDiffers      = errors.New("printed something else")
	errStillRunning = errors.New("is still running; if it should be, give its block terminal=NAME")
)

// await waits until the screen shows what is wanted and done agrees.
func (t *terminal) await(ctx context.Context, patience time.Duration, done func(v verdict, cursor string) bool) error {
	start := time.Now()
	for {
		ended := t.hasEnded()
		t.mu.Lock()
		stuck := min(time.Since(start), time.Since(t.heard)) > longestSilence || time.Since(start) > patience
		t.mu.Unlock()
		lines, cursor := t.screen()
		v := compare(t.want, lines)
		switch {
		case v.reached && done(v, cursor):
			return nil
		case v.hopeless || ended:
			return errDiffers
		case stuck && v.reached:
			return errStillRunning
		case stuck:
			return fmt.Errorf("had not printed all of this after %v", time.Since(start).Round(time.Second))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-t.ended:
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// awaitGreeting makes an opening "..." stand for at least one line, so that
// nothing happens before the program has started.
func (t *terminal) awaitGreeting() {
	if len(t.want) == 1 && t.want[0].elides() {
		t.want = []expectation{anyLine, t.want[0]}
	}
}

func (t *terminal) showsNoMore() error {
	if lines, _ := t.screen(); !compare(t.want, lines).exact {
		return errors.New("printed more than the page shows")
	}
	return nil
}

// explain sets the page's lines beside the real ones.
func (t *terminal) explain(cause error) error {
	// A wrong first line is easier to understand with the lines that follow it.
	select {
	case <-t.ended:
	case <-time.After(300 * time.Millisecond):
	}
	var want []string
	for _, e := range t.want {
		if e != anyLine {
			want = append(want, e.text)
		}
	}
	got, cursor := t.screen()
	return fmt.Errorf("`%s` %w\nthe page shows:\n%s\nit printed:\n%s",
		t.command, cause, quote(want), quote(append(got, cursor)))
}

func quote(lines []string) string {
	const most = 60
	if len(lines) > most {
		lines = slices.Concat(lines[:most/2], []string{"..."}, lines[len(lines)-most/2:])
	}
	text := strings.TrimRight(strings.Join(lines, "\n  "), "\n ")
	if text == "" {
		text = "(nothing)"
	}
	return "  " + text
}
