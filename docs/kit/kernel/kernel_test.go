package kernel_test

import (
	"errors"
	"io"
	"net/netip"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"eventloop/docs/kit/kernel"
)

// These tests cover what the comparison with Linux cannot: sleeping, full TCP
// buffers, and what a scene or a page uses.

// A rig is a kernel with buffers of four bytes, and one accepted client.
type rig struct {
	*kernel.Kernel
	t            *testing.T
	alice        *kernel.Client
	listener, fd int
	enter        func(*kernel.Call)
	calls        []*kernel.Call
}

func (r *rig) Enter(c *kernel.Call) { r.enter(c) }
func (r *rig) Sleep(*kernel.Call)   {}
func (r *rig) Leave(c *kernel.Call) { r.calls = append(r.calls, c) }

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{t: t, enter: func(*kernel.Call) {}}
	r.Kernel = kernel.New(kernel.Config{BufferSize: 4, Observer: r})
	r.listener = r.ok(r.Socket(false, 0))
	r.ok(0, r.Listen(r.listener, 0))
	r.alice = r.dial("Alice")
	var err error
	r.fd, _, err = r.Accept(r.listener, 0)
	r.ok(0, err)
	return r
}

func (r *rig) ok(n int, err error) int {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
	return n
}

func (r *rig) dial(name string) *kernel.Client {
	r.t.Helper()
	client, err := r.Dial(name, netip.AddrPort{})
	r.ok(0, err)
	return client
}

func (r *rig) send(text string) { r.ok(r.alice.Write([]byte(text))) }

// last checks how the latest call reads.
func (r *rig) last(want string) {
	r.t.Helper()
	equal(r.t, want, r.calls[len(r.calls)-1].String())
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateErrors(), cmpopts.EquateEmpty(), cmpopts.IgnoreTypes(netip.AddrPort{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestABlockingWriteSleepsUntilTheClientHasReadEnough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		go func() {
			r.ok(r.Write("write", r.fd, []byte("more than eight bytes"), 0))
			r.ok(0, r.Close(r.fd))
		}()
		synctest.Wait()
		state := r.State()
		equal(t, "write(4, 21)", state.Asleep[0].Request())
		equal(t, "more tha", string(state.Descriptors[r.fd].Far.Data)+string(state.Descriptors[r.fd].Send.Data))
		var got []byte
		for buf := make([]byte, 3); ; {
			r.alice.Wait(kernel.In)
			n, err := r.alice.Read(buf)
			if errors.Is(err, io.EOF) {
				break
			}
			got = append(got, buf[:r.ok(n, err)]...)
		}
		equal(t, "more than eight bytes", string(got))
	})
}

func TestAWaitEndsAtAnEventItsTimeoutOrASignal(t *testing.T) {
	for want, act := range map[string]func(*rig){
		"poll([4:IN], 1m0s) = 1 [4:IN] after 1s": func(r *rig) { r.send("x") },
		"poll([4:IN], 1m0s) = -1 EINTR after 1s": (*rig).Interrupt,
		"poll([4:IN], 1m0s) = 0 after 1m0s":      func(r *rig) { r.dial("Bob") },
	} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t)
			time.AfterFunc(time.Second, func() { act(r) })
			_, _, _ = r.Poll([]kernel.Event{{FD: r.fd, Events: kernel.In}}, time.Minute) // the rig has the results
			call := r.calls[len(r.calls)-1]
			equal(t, want, call.String()+" after "+call.Slept.String())
			equal(t, 0, r.State().Descriptors[r.fd].Waiters)
		})
	}
}

func TestABlockingReadOutlastsASignalButNotAHalt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		go func() {
			_, err := r.Read("read", r.fd, make([]byte, 1), 0)
			t.Errorf("read returned %v", err)
		}()
		synctest.Wait()
		r.Interrupt()
		synctest.Wait()
		equal(t, 1, len(r.Asleep()))
		r.Halt() // synctest fails if the goroutine stays
	})
}

func TestAnObserverCanFailOrShortenACall(t *testing.T) {
	r := newRig(t)
	r.send("abc")
	r.enter = func(c *kernel.Call) { c.Fail = syscall.EINTR }
	_, _ = r.Read("read", r.fd, make([]byte, 9), 0)
	r.last("read(4, 9) = -1 EINTR")
	r.enter = func(c *kernel.Call) { c.Most = 2 }
	r.ok(r.Read("read", r.fd, make([]byte, 9), 0))
	r.last(`read(4, 9) = 2 "ab"`)
	r.ok(r.Write("write", r.fd, []byte("xyz"), 0))
	r.last(`write(4, 3) = 2 "xy"`)
	call := r.calls[len(r.calls)-1]
	equal(t, "Alice", call.Client.Name)
	equal(t, "kernel_test.go", filepath.Base(call.Callers()[0].File))
}

func TestStateShowsTheBacklogTheInterestSetAndTheReadyList(t *testing.T) {
	r := newRig(t)
	epfd := r.ok(r.EpollCreate(0))
	r.ok(0, r.EpollCtl(epfd, kernel.EpollAdd, r.fd, kernel.EpollEvent{Events: kernel.In | kernel.Edge}))
	r.ok(0, r.EpollCtl(epfd, kernel.EpollAdd, r.listener, kernel.EpollEvent{Events: kernel.In}))
	r.send("hi")
	r.dial("Bob")
	_, err := r.Dial("Carol", netip.AddrPort{})
	equal[error](t, syscall.EAGAIN, err)

	empty := kernel.Buffer{Size: 4}
	equal(t, []kernel.Descriptor{
		{FD: 3, Kind: kernel.KindListener, Ready: kernel.In, Waiters: 1, Backlog: []kernel.Descriptor{
			{FD: -1, Kind: kernel.KindConnection, Ready: kernel.Out, Client: "Bob", Receive: empty, Send: empty, Far: empty},
		}},
		{
			FD: 4, Kind: kernel.KindConnection, Ready: kernel.In | kernel.Out, Waiters: 1, Client: "Alice",
			Receive: kernel.Buffer{Data: []byte("hi"), Size: 4}, Send: empty, Far: empty,
		},
		{
			FD: 5, Kind: kernel.KindEpoll, Ready: kernel.In, ReadyList: []int{4, 3},
			Interests: []kernel.Event{{FD: 3, Events: kernel.In}, {FD: 4, Events: kernel.In | kernel.Edge}},
		},
	}, r.State().Descriptors[3:])
}

func TestAResetLosesWhatWasNotYetSent(t *testing.T) {
	r := newRig(t)
	r.send("unread")
	r.ok(r.Write("write", r.fd, []byte("12345678"), 0))
	r.ok(0, r.Close(r.fd))
	var got strings.Builder
	_, err := io.Copy(&got, r.alice)
	equal(t, "1234", got.String())
	equal[error](t, syscall.ECONNRESET, err)
}
