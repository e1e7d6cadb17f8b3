package kernel

import (
	"runtime"
	"time"
)

// An Observer sees every system call. Its methods run on the goroutine that
// made the call, without the kernel's lock. So they may block, which pauses
// the program, and may act as clients or read the kernel's state.
type Observer interface {
	// Enter comes first. It may set the call's Fail or Most.
	Enter(*Call)
	// Sleep comes each time that the call has to wait.
	Sleep(*Call)
	// Leave comes last, when the results are filled in.
	Leave(*Call)
}

// A Call is one system call. Fields that it has no use for are zero.
type Call struct {
	Name    string        // as in the manual: "read", "epoll_wait"
	FD      int           // the descriptor that it is made on, or -1
	Op      string        // what it asks for: "ADD", "O_NONBLOCK", an address
	Watch   []Event       // the descriptors that it asks about, and for what
	Size    int           // the bytes or events that it offers, or has room for
	Waits   bool          // it is select, poll, or one of their successors
	Timeout time.Duration // if it Waits; negative for none

	Fail error // if set by Enter, the call fails with this, having done nothing
	Most int   // if set by Enter, the call moves at most this many bytes or events

	Result int // -1 if Err is set
	Err    error
	Data   []byte        // the bytes moved; the program's own memory, so copy to keep
	Ready  []Event       // the events reported
	Client *Client       // who is at the far end of FD, or was accepted, if anyone
	Slept  time.Duration // by the kernel's clock

	stack [16]uintptr
	depth int
}

// call is the one way into the kernel. It runs body with the lock held.
func (k *Kernel) call(c *Call, body func() (int, error)) (int, error) {
	observer := k.config.Observer
	if observer != nil {
		c.depth = runtime.Callers(2, c.stack[:])
		observer.Enter(c)
	}
	k.run(c, body)
	if observer != nil {
		observer.Leave(c)
	}
	return c.Result, c.Err
}

func (k *Kernel) run(c *Call, body func() (int, error)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.halted {
		runtime.Goexit()
	}
	if f, err := k.file(c.FD); err == nil {
		c.Client = clientOf(f.object)
	}
	if c.Err = c.Fail; c.Err == nil {
		c.Result, c.Err = body()
	}
	if c.Err != nil {
		c.Result = -1
	}
}

// on is call for a call that is made on an open file and returns only an error.
func (k *Kernel) on(c *Call, body func(*file) error) error {
	_, err := k.call(c, func() (int, error) {
		f, err := k.file(c.FD)
		if err != nil {
			return 0, err
		}
		return 0, body(f)
	})
	return err
}

// room is the call's Size, unless the observer has cut it short.
func (c *Call) room() int {
	if c.Most > 0 {
		return min(c.Size, c.Most)
	}
	return c.Size
}
