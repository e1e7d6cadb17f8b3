//go:build !js

package child

import (
	"errors"
	"io"
	"os/exec"
	"strconv"
	"syscall"
)

// interruptModel is the signal that the model kernel listens for.
const interruptModel = syscall.SIGWINCH

// Freeze and Thaw are the signals that stop a process, and let it go on.
const (
	Freeze = syscall.SIGSTOP
	Thaw   = syscall.SIGCONT
)

// DescriptorLimit returns how many descriptors this process may have, and gives
// later children as many: Go raises its own limit, but passes that on only once it has been set.
func DescriptorLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) == nil {
		_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit) // it is the limit that we have
	}
	return int(min(limit.Cur, 1<<20))
}

// Kill sends a signal to a process or, if pid is negative, to its group.
func Kill(pid int, sig syscall.Signal) error { return syscall.Kill(pid, sig) }

// Keyboard returns a pipe to the standard input of a command that has not started.
func Keyboard(cmd *exec.Cmd) (io.WriteCloser, error) { return cmd.StdinPipe() }

func start(cmd *exec.Cmd) (leader int, wait func() error, _ error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	}
	cmd.WaitDelay = grace
	if err := cmd.Start(); err != nil {
		return 0, nil, err
	}
	reap, err := reaper(cmd.Process.Pid)
	if err != nil {
		return 0, nil, errors.Join(err, Kill(-cmd.Process.Pid, syscall.SIGKILL), cmd.Wait())
	}
	return cmd.Process.Pid, func() error {
		defer reap()
		return cmd.Wait()
	}, nil
}

// reaper starts a shell that kills a process group when its input ends: when
// reap is called, or when this program dies, however it dies.
func reaper(group int) (reap func(), err error) {
	sh := exec.Command("/bin/sh", "-c", "read line; kill -s KILL -- -"+strconv.Itoa(group))
	sh.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of reach of Ctrl-C
	input, err := sh.StdinPipe()
	if err != nil {
		return func() {}, err
	}
	return func() {
		input.Close()
		_ = sh.Wait() // kill fails if nothing was left behind
	}, sh.Start()
}

func number(word string) int {
	n, _ := strconv.Atoi(word)
	return n
}
