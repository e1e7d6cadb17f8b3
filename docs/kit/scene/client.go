package scene

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/netip"
	"syscall"
	"time"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/kernel"
)

// A client is a connection, and what the script has asked of it.
type client struct {
	*kernel.Client
	s    *stage
	talk Conversation

	unsent, due []byte
	received    int
	heard, told int // bytes that the server has read from it, and written to it
	accepted    bool

	deaf       bool // it is not reading
	eager      bool // it acts between the server's calls, and not only while the server waits
	finishing  bool // it will half-close, once all is sent
	halfClosed bool
	gone       bool
	expendable bool // the server has a reason to hang up on it

	mostPerWrite int  // if not 0, the kernel cuts longer writes to it short
	doomed       bool // it will reset just before the server's next call on it
}

var names = []string{"Alice", "Bob", "Carol", "Dave", "Erin", "Frank"}

func (s *stage) connect() *client {
	name := names[len(s.clients)%len(names)]
	if round := len(s.clients) / len(names); round > 0 {
		name += fmt.Sprint(round + 1)
	}
	c := &client{s: s, talk: echo(name)}
	if s.Talk != nil {
		c.talk = s.Talk(name, rand.New(rand.NewPCG(s.random.Uint64(), 0)))
	}
	s.note("%s connects", name)
	var err error
	if c.Client, err = s.k.Dial(name, netip.AddrPort{}); err != nil {
		s.fail(name+" can connect", "the listener has been closed", "%v", err)
		s.pass(0)
	}
	s.clients = append(s.clients, c)
	return c
}

// echo sends numbered lines, so that a byte out of place shows where it came from.
func echo(name string) Conversation {
	line := 0
	return func(size int) (request, reply []byte) {
		for len(request) < size {
			line++
			request = fmt.Appendf(request, "%s %d\n", name, line)
		}
		return request, request
	}
}

func (c *client) send(size int) *client {
	request, reply := c.talk(size)
	c.s.note("%s sends %s", c.Name, check.Show(string(request)))
	c.unsent, c.due = append(c.unsent, request...), append(c.due, reply...)
	c.act()
	return c
}

// stall sends more than all the buffers on the way can hold, and reads nothing.
func (c *client) stall() *client {
	c.s.note("%s stops reading", c.Name)
	c.deaf = true
	return c.send(8 * c.s.buffer)
}

func (c *client) resume() {
	if c.deaf {
		c.s.note("%s reads again", c.Name)
		c.deaf = false
	}
}

func (c *client) finish() {
	c.finishing = true
	c.act()
}

func (c *client) leave() {
	c.s.note("%s hangs up", c.Name)
	c.gone, _ = true, c.Close() // it fails only the second time
}

func (c *client) reset() {
	c.s.note("%s resets the connection", c.Name)
	c.gone, c.doomed, _ = true, false, c.Reset()
}

// act sends and reads what it can, and reports whether anything happened.
func (c *client) act() (moved bool) {
	if c.gone {
		return false
	}
	n, err := c.Write(c.unsent)
	if c.unsent = c.unsent[n:]; err != nil && !errors.Is(err, syscall.EAGAIN) {
		c.read() // what arrived first still counts
		c.cutOff(err)
		return true
	}
	if c.finishing && !c.halfClosed && len(c.unsent) == 0 {
		c.s.note("%s has no more to send, and half-closes", c.Name)
		c.halfClosed, moved, _ = true, true, c.CloseWrite() // a failure shows in the next read
	}
	for !c.deaf && !c.gone && c.read() {
		moved = true
	}
	return moved || n > 0
}

func (c *client) read() bool {
	got := make([]byte, c.Unread()+1)
	n, err := c.Read(got)
	switch got = got[:n]; {
	case errors.Is(err, syscall.EAGAIN):
		return false
	case err != nil:
		c.cutOff(err)
	case bytes.HasPrefix(c.due, got):
		c.due, c.received = c.due[n:], c.received+n
	default:
		same := 0
		for same < len(c.due) && got[same] == c.due[same] {
			same++
		}
		next := "nothing more"
		if same < len(c.due) {
			next = fmt.Sprintf("%.24q", c.due[same:])
		}
		c.s.fail(fmt.Sprintf("after %d right bytes, %s gets %s", c.received+same, c.Name, next),
			"the rest of a short write was lost or sent twice, or two clients share a buffer or a descriptor's old state",
			"%s got %.24q", c.Name, got[same:])
		return false
	}
	return true
}

// cutOff is for when the server has ended the connection.
func (c *client) cutOff(how error) {
	if c.gone {
		return
	} else if !c.expendable && (!c.halfClosed || len(c.due) > 0 || !errors.Is(how, io.EOF)) {
		c.s.fail(c.Name+" stays connected, and gets every byte",
			"a short write, EAGAIN or a half-close is taken for a failure, or an event meant for an earlier client is acted on",
			"the server hung up (%v), with %d bytes still due", how, len(c.due))
	}
	c.leave()
}

// settle lets the server and the clients go on until none can do more. By then
// each client that reads must have had its reply, and each that left be closed.
func (s *stage) settle() {
	for moved := true; moved; {
		s.pass(0)
		moved = false
		for _, c := range s.clients {
			moved = c.act() || moved
		}
	}
	for _, c := range s.clients {
		switch waiting := !c.gone && !c.deaf; {
		case !c.accepted && !s.stopping:
			s.fail(c.Name+" is accepted", "the listener is not being watched, or the server is stuck on another client",
				"%s is still in the listener's queue", c.Name)
		case waiting && len(c.due) > 0:
			s.fail(c.Name+" gets every byte", "the server waits for the wrong thing on that socket, or is stuck on another client",
				"%d came, and %d never did", c.received, len(c.due))
		case c.accepted && (c.gone || waiting && c.halfClosed) && !c.Dropped():
			s.fail("the server closes its end when "+c.Name+" has finished", "end of file or an error does not lead to close",
				"the descriptor is still open")
		}
	}
	if s.over {
		s.pass(0)
	}
}

// wait lets time go by.
func (s *stage) wait(d time.Duration) {
	s.note("%v goes by", d)
	s.pass(d)
}

// everyoneLeaves ends every scene.
func (s *stage) everyoneLeaves() {
	for _, c := range s.clients {
		if !c.gone {
			c.resume()
			c.finish()
		}
	}
	s.settle()
}
