package play

import (
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"strings"
	"syscall"

	"eventloop/docs/kit/kernel"
	"eventloop/docs/kit/recording"
)

const (
	crowdSize = 100
	// mostUnsent bounds what a client can have waiting to go out.
	mostUnsent = 1000
	// A client shows the end of its talk: this many lines, and this much of each.
	mostLines, mostLetters = 4, 600
)

var names = []string{"Alice", "Bob", "Carol", "Dave", "Erin", "Frank", "Grace", "Heidi"}

// A client is one of the reader's.
type client struct {
	*kernel.Client
	unsent   []byte
	talk     []Line
	deaf     bool   // it has stopped reading
	finished bool   // it will close its sending half, once it has sent everything
	ended    string // why the connection is over, if it is
}

// A ClientView is a client as the page shows it.
type ClientView struct {
	Name   string   `json:"name"`
	State  string   `json:"state"`
	Talk   []Line   `json:"talk,omitempty"`
	Offers []string `json:"offers,omitempty"` // the moves that are open to it
}

// A Line is what a client has sent, or has received.
type Line struct {
	Sent bool   `json:"sent,omitempty"`
	Text string `json:"text"`
}

func (s *Session) offers() []string {
	offers := []string{"pass", "ctrl-c"}
	if len(s.clients) < len(names) {
		offers = append(offers, "connect")
	}
	if !s.crowded {
		offers = append(offers, "crowd")
	}
	return offers
}

func (c *client) offers() (offers []string) {
	if c.ended != "" {
		return nil
	} else if !c.finished {
		offers = []string{"send", "flood", "half-close"}
	}
	if c.deaf {
		return append(offers, "resume", "close", "reset")
	}
	return append(offers, "stop", "close", "reset")
}

func (c *client) view() ClientView {
	var state []string
	add := func(wanted bool, text string) {
		if wanted && c.ended == "" {
			state = append(state, text)
		}
	}
	add(len(c.unsent) > 0, recording.Plural(len(c.unsent), "byte")+" unsent")
	add(c.finished && len(c.unsent) == 0, "has finished sending")
	add(c.deaf, "not reading")
	add(len(state) == 0, "connected")
	return ClientView{c.Name, c.ended + strings.Join(state, ", "), slices.Clone(c.talk), c.offers()}
}

// clientMove makes a move such as "connect", "flood:Bob" or "send:Alice:hello", and says what it was.
func (s *Session) clientMove(verb, rest string) (says string, err error) {
	if slices.Contains(s.offers(), verb) {
		return s.connect(verb == "crowd")
	}
	name, text, _ := strings.Cut(rest, ":")
	at := slices.IndexFunc(s.clients, func(c *client) bool { return c.Name == name })
	if at < 0 || !slices.Contains(s.clients[at].offers(), verb) {
		return "", fmt.Errorf("%q is not possible at this point", strings.TrimSpace(verb+" "+name))
	}
	switch c := s.clients[at]; verb {
	case "send":
		return fmt.Sprintf("%s sends %q.", name, text), c.send(text + s.lesson.lineEnd())
	case "flood":
		flood := s.lesson.flood()
		return fmt.Sprintf("%s sends %d bytes, as fast as the buffers take them.", name, len(flood)), c.send(flood)
	case "stop":
		c.deaf = true
		return name + " stops reading.", nil
	case "resume":
		c.deaf = false
		return name + " reads again.", nil
	case "half-close":
		c.finished = true
		return name + " will send no more, but can still read.", nil
	case "close":
		c.ended = "hung up"
		return name + " hangs up.", c.Close()
	default:
		c.ended = "reset the connection"
		return name + " resets the connection, as if by a crash.", c.Reset()
	}
}

func (s *Session) connect(crowd bool) (says string, _ error) {
	callers := slices.Repeat([]string{recording.Idle}, crowdSize)
	if !crowd {
		callers = names[len(s.clients):][:1]
	}
	for i, name := range callers {
		conn, err := s.Kernel.Dial(name, netip.AddrPort{})
		if err != nil && i > 0 {
			callers = callers[:i]
			break
		} else if errors.Is(err, syscall.EAGAIN) {
			return "", errors.New("the backlog is full, so nobody can connect")
		} else if err != nil {
			return "", errors.New("the connection is refused, as the program is not listening")
		}
		if s.gate.backlog = append(s.gate.backlog, name); !crowd {
			s.clients = append(s.clients, &client{Client: conn})
			return name + " connects. The kernel puts the connection in the backlog.", nil
		}
	}
	s.crowded = true
	return fmt.Sprintf("%d clients connect. They will never send anything.", len(callers)), nil
}

func (c *client) send(text string) error {
	if len(c.unsent)+len(text) > mostUnsent {
		return fmt.Errorf("%s can have no more than %d bytes waiting to be sent", c.Name, mostUnsent)
	}
	c.unsent = append(c.unsent, text...)
	c.say(true, []byte(text))
	return nil
}

// say adds to the client's talk. Replies that follow each other make one line.
func (c *client) say(sent bool, data []byte) {
	last := len(c.talk) - 1
	if sent || last < 0 || c.talk[last].Sent {
		c.talk = append(c.talk[max(last+2-mostLines, 0):], Line{Sent: sent})
	}
	line := &c.talk[len(c.talk)-1]
	line.Text += recording.Show(data)
	if letters := []rune(line.Text); len(letters) > mostLetters {
		line.Text = "…" + string(letters[len(letters)-mostLetters:])
	}
}

// pump has each client send and read as much as it can.
func (s *Session) pump() {
	for _, c := range s.clients {
		if c.ended == "" {
			c.pump()
		}
	}
}

func (c *client) pump() {
	n, err := c.Write(c.unsent)
	if c.unsent = c.unsent[n:]; c.finished && len(c.unsent) == 0 {
		_ = c.CloseWrite() // the read will tell if the connection has gone
	}
	if err != nil && !errors.Is(err, syscall.EAGAIN) {
		c.ended = "was reset by the server"
	}
	var buf [256]byte
	for !c.deaf {
		switch n, err := c.Read(buf[:]); {
		case n > 0:
			c.say(false, buf[:n])
		case errors.Is(err, syscall.EAGAIN):
			return
		case errors.Is(err, io.EOF) && c.ended == "":
			c.ended = "saw end of file, and hung up"
			_ = c.Close() // it is open
			return
		default:
			c.ended = "was reset by the server"
			return
		}
	}
}
