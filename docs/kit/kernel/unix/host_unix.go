//go:build unix

//nolint:revive // the names are those of x/sys, which documents them
package unix

import (
	"syscall"

	"eventloop/docs/kit/kernel"
	"eventloop/docs/kit/kernel/bridge"
)

// The other signals.
const (
	SIGHUP, SIGPIPE, SIGURG, SIGWINCH  = syscall.SIGHUP, syscall.SIGPIPE, syscall.SIGURG, syscall.SIGWINCH
	SIGUSR1, SIGUSR2, SIGSTOP, SIGCONT = syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGSTOP, syscall.SIGCONT
)

func boot() *kernel.Kernel { return bridge.New() }

// Rusage and Getrusage measure the real process, the model included.
type Rusage = syscall.Rusage

const RUSAGE_SELF = syscall.RUSAGE_SELF

func Getrusage(who int, usage *Rusage) error { return syscall.Getrusage(who, usage) }
