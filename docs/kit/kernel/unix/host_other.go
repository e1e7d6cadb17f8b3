//go:build !unix

package unix

import (
	"os"

	"eventloop/docs/kit/kernel"
)

// The other signals, which a browser never sends.
const (
	SIGHUP Signal = 64 + iota
	SIGPIPE
	SIGURG
	SIGWINCH
	SIGUSR1
	SIGUSR2
	SIGSTOP
	SIGCONT
)

// boot has no ports to bridge to. A page calls Use, and acts as the clients.
func boot() *kernel.Kernel { return kernel.New(kernel.Config{Stdout: os.Stdout, Stderr: os.Stderr}) }
