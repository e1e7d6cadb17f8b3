package scene

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"
	"time"

	"eventloop/docs/lab/internal/strace"
)

func (s *stage) connect(ctx context.Context) error {
	return s.atOnce(ctx, func() error {
		for i := range Clients {
			var dialer net.Dialer
			if i == 0 {
				dialer.Control = narrowLink
			}
			conn, err := dialer.DialContext(ctx, "tcp", s.server.Addr)
			if err != nil {
				return err
			}
			context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })
			s.conns = append(s.conns, conn.(*net.TCPConn))
		}
		s.alice, s.bob = s.conns[0], s.conns[1]
		return nil
	})
}

func (s *stage) say(ctx context.Context, line exchange) error {
	if _, err := io.WriteString(s.bob, line.request); err != nil {
		return err
	}
	if s.blocks {
		s.owedToBob += line.reply // no reply will come until Alice leaves
	} else if err := expect(s.bob, line.reply); err != nil {
		return err
	}
	return s.settle(ctx)
}

func (s *stage) flood(ctx context.Context) error {
	from, err := s.logSince(0)
	if err != nil {
		return err
	}
	err = s.atOnce(ctx, func() error {
		if _, err := io.WriteString(s.alice, s.script.bulk.request); err != nil {
			return err
		}
		raw, err := s.alice.SyscallConn()
		if err != nil {
			return err
		}
		return s.until(ctx, 1, func() (bool, error) { return allSent(raw) })
	})
	if err != nil {
		return err
	}
	log, err := s.logSince(len(from))
	for _, c := range strace.Parse(log) {
		// Standard output aside, Alice is all that the server has written to.
		if strings.HasPrefix(c.Name, "write") && c.FD() > 2 && c.Result > 0 {
			s.sent += c.Result
		}
	}
	return err
}

func (s *stage) drain(ctx context.Context) error {
	reply := s.script.bulk.reply
	// A pause would cut a blocking write short, so step 01 gets none.
	if !s.blocks {
		head := reply[:min(s.sent, len(reply))]
		reply = reply[len(head):]
		if err := s.atOnce(ctx, func() error { return expect(s.alice, head) }); err != nil {
			return err
		}
	}
	if err := expect(s.alice, reply); err != nil {
		return err
	}
	return s.settle(ctx)
}

func (s *stage) hangUp(ctx context.Context) error {
	if err := s.alice.CloseWrite(); err != nil {
		return err
	}
	if extra, err := io.ReadAll(s.alice); err != nil {
		return err
	} else if len(extra) > 0 {
		return fmt.Errorf("the reply was %d bytes too long", len(extra))
	}
	if err := expect(s.bob, s.owedToBob); err != nil {
		return err
	}
	return s.settle(ctx)
}

func (s *stage) keepQuiet(ctx context.Context) error {
	select {
	case <-time.After(max(time.Until(s.began.Add(quietUntil)), time.Second)):
		// Strace shows a wait's timeout when it returns, and Ctrl-C may kill it first.
		return s.atOnce(ctx, func() error { return nil })
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *stage) interrupt(ctx context.Context) error {
	s.server.Signal(syscall.SIGINT)
	select {
	case <-s.server.Done(): // strace shares the server's output, so it has finished too
		return nil
	case <-ctx.Done():
		return errors.New("the server did not stop")
	}
}

func expect(conn net.Conn, want string) error {
	got := make([]byte, len(want))
	if n, err := io.ReadFull(conn, got); err != nil {
		return fmt.Errorf("got %d bytes of a reply of %d: %w", n, len(want), err)
	}
	if string(got) != want {
		return fmt.Errorf("got the reply %.40q, not %.40q", got, want)
	}
	return nil
}
