//go:build unix

package bridge

import (
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"eventloop/docs/kit/kernel"
)

const (
	chunk = 16 << 10
	// The real send buffer is kept at usualBuffer, so that at the end it can
	// grow to take whatever the model still holds.
	usualBuffer, lastBuffer = 96 << 10, 1 << 20
	// patience bounds the wait for that.
	patience = time.Second
)

// A link copies bytes both ways between a real connection and a model client.
type link struct {
	conn    *net.TCPConn
	client  *kernel.Client
	sent    chan struct{} // closed when the last byte has gone to conn
	copying atomic.Bool   // bytes are between client and conn
}

func (l *link) run() {
	_ = l.conn.SetWriteBuffer(usualBuffer) // a dead connection is noticed below
	var both sync.WaitGroup
	both.Go(l.inward)
	l.outward()
	close(l.sent)
	both.Wait()
	l.conn.Close()
	l.client.Close()
}

func (l *link) inward() {
	for buf := make([]byte, chunk); ; {
		n, err := l.conn.Read(buf)
		if _, err := (patient{l.client}).Write(buf[:n]); err != nil {
			<-l.sent // what came before the model's reset is still delivered
			reset(l.conn)
			return
		}
		if errors.Is(err, io.EOF) {
			_ = l.client.CloseWrite() // outward notices if it has been reset
			return
		} else if err != nil {
			_ = l.client.Reset() // outward may have done so already
			return
		}
	}
}

func (l *link) outward() {
	defer l.copying.Store(false)
	for buf := make([]byte, chunk); ; l.copying.Store(false) {
		l.client.Wait(kernel.In)
		l.copying.Store(true)
		n, err := l.client.Read(buf)
		if errors.Is(err, io.EOF) {
			_ = l.conn.CloseWrite() // inward notices if it has been reset
			return
		} else if err == nil {
			_, err = l.conn.Write(buf[:n])
		}
		if err != nil {
			reset(l.conn)
			_ = l.client.Reset() // inward may have done so already
			return
		}
	}
}

// onTheWay is zero only if the real peer has every byte. It looks in the order
// in which they move, so that it misses none.
func (l *link) onTheWay() (int, error) {
	if n := l.client.Unread(); n > 0 || l.copying.Load() {
		return max(n, 1), nil
	}
	n, err := unsent(l.conn)
	return n, kernel.Errno(err)
}

// finish is for when the program has closed its end. The model will vanish if
// the program exits next, so the last bytes must reach the real kernel now.
func (l *link) finish() {
	_ = l.conn.SetWriteBuffer(lastBuffer) // it may be closed already
	select {
	case <-l.sent:
		l.conn.Close()
	case <-time.After(patience):
	}
}

func reset(conn *net.TCPConn) {
	_ = conn.SetLinger(0) // it may be closed already
	conn.Close()
}

// A patient client waits for room when it writes.
type patient struct{ *kernel.Client }

func (c patient) Write(p []byte) (sent int, err error) {
	for {
		n, err := c.Client.Write(p[sent:])
		if sent += n; !errors.Is(err, syscall.EAGAIN) {
			return sent, err
		}
		c.Wait(kernel.Out)
	}
}
