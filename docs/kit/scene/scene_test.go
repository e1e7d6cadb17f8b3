//go:build model

package scene

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"eventloop/step01-blocking-io/sock"
)

// A loop is an epoll echo server with one quirk, which may be a fault or a matter of taste.
type loop struct {
	quirk string
	epfd  int
	owed  map[int][]byte
}

func with(quirk string) Server {
	return Server{Thrifty: true, Deletes: true, Serve: func(ln *sock.Listener) error {
		return (&loop{quirk: quirk, owed: map[int][]byte{}}).serve(ln)
	}}
}

func (l *loop) serve(ln *sock.Listener) error {
	_ = unix.SetNonblock(ln.FD, true)
	l.epfd, _ = unix.EpollCreate1(0)
	l.control(unix.EPOLL_CTL_ADD, ln.FD)
	events, timeout := make([]unix.EpollEvent, 8), map[string]int{"timeout": 101, "spin": 1}[l.quirk]-1
	for unfinished := events[:0]; ; {
		n, err := unix.EpollWait(l.epfd, events, timeout)
		switch {
		case err != nil && l.quirk == "EINTR":
			return err
		case err != nil && l.quirk != "panic":
			continue
		case l.quirk == "all events":
			n = len(events)
		case l.quirk == "nap":
			time.Sleep(time.Second)
		}
		ready := events[:n]
		if l.quirk == "edge list" { // it comes back to those that it may not have finished
			ready, unfinished = slices.Concat(ready, unfinished), slices.Clone(ready)
			unfinished = slices.DeleteFunc(unfinished, func(e unix.EpollEvent) bool { return int(e.Fd) == ln.FD })
		}
		for _, event := range ready {
			if _, known := l.owed[int(event.Fd)]; known {
				l.step(int(event.Fd))
			}
			if int(event.Fd) == ln.FD || l.quirk == "accept" {
				l.accept(ln)
			}
		}
	}
}

func (l *loop) accept(ln *sock.Listener) {
	for _, fd := range ln.AcceptPending() {
		l.owed[fd] = slices.Clip(l.owed[fd]) // nothing, unless an earlier client was not forgotten
		if l.control(unix.EPOLL_CTL_ADD, fd); l.quirk == "early read" {
			l.step(fd)
		}
	}
}

func (l *loop) step(fd int) {
	owing := len(l.owed[fd]) > 0
	if !owing {
		buf := make([]byte, 4096)
		n, err := unix.Read(fd, buf)
		if n <= 0 && !errors.Is(err, unix.EAGAIN) {
			l.drop(fd)
			return
		}
		l.owed[fd] = buf[:max(n, 0)]
	}
	n, err := unix.Write(fd, l.owed[fd])
	if err != nil && !errors.Is(err, unix.EAGAIN) {
		l.drop(fd)
		return
	} else if l.quirk == "short write" {
		n = len(l.owed[fd])
	}
	l.owed[fd] = l.owed[fd][max(n, 0):]
	if owing != (len(l.owed[fd]) > 0) && l.quirk != "no MOD" || slices.Contains([]string{"MOD", "one-shot", "edge", "edge list"}, l.quirk) {
		l.control(unix.EPOLL_CTL_MOD, fd)
	}
}

func (l *loop) drop(fd int) {
	if l.quirk != "no DEL" {
		l.control(unix.EPOLL_CTL_DEL, fd)
	}
	if l.quirk != "old state" {
		delete(l.owed, fd)
	}
	for range map[string]int{"no close": -1, "two closes": 1}[l.quirk] + 1 {
		unix.Close(fd)
	}
}

func (l *loop) control(op, fd int) {
	event := unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd)}
	if len(l.owed[fd]) > 0 {
		event.Events = unix.EPOLLOUT
	}
	if l.quirk == "no OUT" {
		event.Events &^= unix.EPOLLOUT
	}
	if _, isClient := l.owed[fd]; isClient {
		event.Events |= map[string]uint32{"one-shot": unix.EPOLLONESHOT, "edge": unix.EPOLLET, "edge list": unix.EPOLLET}[l.quirk]
	}
	_ = unix.EpollCtl(l.epfd, op, fd, &event)
}

// firstFailure is Play, for a server that is meant to fail.
func firstFailure(t *testing.T, server Server) (*stage, script) {
	t.Helper()
	for _, script := range scripts {
		for seed := uint64(1); seed <= usualSeeds && (script.suits == nil || script.suits(server)); seed++ {
			if s := perform(t, server, script, seed, nil); s.failure != nil {
				return s, script
			}
		}
	}
	t.Fatal("every scene passed")
	return nil, script{}
}

func TestScenesPassEveryRightDesign(t *testing.T) {
	for _, quirk := range []string{"none", "early read", "one-shot", "edge", "edge list", "nap"} {
		t.Run(quirk, func(t *testing.T) { Play(t, with(quirk)) })
	}
	t.Run("a goroutine for each client", func(t *testing.T) { Play(t, Server{Serve: threads}) })
	t.Run("a goroutine that accepts", func(t *testing.T) { Play(t, Server{Serve: acceptor, Thrifty: true}) })
}

func acceptor(ln *sock.Listener) error {
	l, lock := &loop{owed: map[int][]byte{}}, make(chan struct{}, 1)
	l.epfd, _ = unix.EpollCreate1(0)
	go func() {
		for fd, err := ln.Accept(); err == nil; fd, err = ln.Accept() {
			_ = unix.SetNonblock(fd, true)
			lock <- struct{}{}
			l.owed[fd] = nil
			l.control(unix.EPOLL_CTL_ADD, fd)
			<-lock
		}
	}()
	for events := make([]unix.EpollEvent, 8); ; {
		n, _ := unix.EpollWait(l.epfd, events, -1)
		for _, event := range events[:max(n, 0)] {
			lock <- struct{}{}
			l.step(int(event.Fd))
			<-lock
		}
	}
}

func threads(ln *sock.Listener) error {
	go func() { select {} }() // one that never ends must do no harm
	for {
		fd, err := ln.Accept()
		if err != nil {
			return err
		}
		go func() {
			defer unix.Close(fd)
			for buf := make([]byte, 4096); ; {
				n, err := unix.Read(fd, buf)
				for sent, more := 0, 0; sent < n && err == nil; sent += more {
					more, err = unix.Write(fd, buf[sent:n])
				}
				if n <= 0 || err != nil {
					return
				}
			}
		}()
	}
}

func TestScenesNameEachFault(t *testing.T) {
	for quirk, want := range map[string]string{
		"no DEL":      "EPOLL_CTL_DEL before close",
		"MOD":         "the kernel is told only when",
		"timeout":     "the server sleeps until a client needs it",
		"spin":        "the server sleeps when it has nothing to do",
		"all events":  "read only the clients that the wait has reported",
		"accept":      "accept only when",
		"EINTR":       "the server keeps running",
		"panic":       "no panic",
		"short write": "right bytes, Alice gets",
		"old state":   "after 0 right bytes",
		"no MOD":      "the server sleeps when it has nothing to do",
		"no OUT":      "Alice gets every byte",
		"no close":    "the server closes its end",
		"two closes":  "no use of a descriptor after it is closed",
	} {
		t.Run(quirk, func(t *testing.T) {
			s, _ := firstFailure(t, with(quirk))
			if !strings.Contains(s.failure.expected, want) || !strings.Contains(s.report(), "scene_test.go:") {
				t.Errorf("expected: %s\nhappened: %s\nwant %q, and the server's lines", s.failure.expected, s.report(), want)
			}
		})
	}
}

func TestScenesHoldAServerToWhatItClaims(t *testing.T) {
	timers, stops, talks, waits := with("none"), with("none"), with("none"), with("none")
	timers.Idle, waits.WaitsWith = time.Minute, "kevent"
	stops.ServeUntil = func(_ context.Context, ln *sock.Listener) error { return stops.Serve(ln) }
	talks.Talk = func(string, *rand.Rand) Conversation {
		return func(int) ([]byte, []byte) { return []byte("PING"), []byte("PONG") }
	}
	for want, server := range map[string]Server{
		"Alice is closed after 1m0s of silence":       timers,
		"the server closes every client, and returns": stops,
		`after 1 right bytes, Alice gets "ONG"`:       talks,
		"the server waits in kevent":                  waits,
	} {
		if s, _ := firstFailure(t, server); s.failure.expected != want {
			t.Errorf("expected: %s\nwant      %s", s.failure.expected, want)
		}
	}
}

func TestScenesWithOneSeedTellOneStory(t *testing.T) {
	story := func(seed uint64) (calls []string) {
		f := &film{}
		perform(t, with("none"), script{play: improvise}, seed, f)
		for _, frame := range f.frames {
			calls = append(calls, frame.Call+frame.Result+frame.Says)
		}
		return calls
	}
	for seed := range uint64(10) {
		if diff := cmp.Diff(story(seed), story(seed)); diff != "" || slices.Equal(story(seed), story(seed+1)) {
			t.Fatalf("seed %d differs from itself, or not from the next:\n%s", seed, diff)
		}
	}
}

func TestScenesThatFailAreSavedUpToTheWrongCall(t *testing.T) {
	file := filepath.Join(t.TempDir(), "scene.jsonl")
	t.Setenv(RecordingEnv, file)
	_, script := firstFailure(t, with("no DEL"))
	err := saveFilm(t, with("no DEL"), script, 1)
	text, _ := os.ReadFile(file)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	if last := lines[len(lines)-1]; err != nil || !strings.Contains(last, `"call":"close(`) || !strings.Contains(last, "Expected: EPOLL_CTL_DEL") {
		t.Errorf("got the error %v, and the last frame %s", err, last)
	}
}

func TestScenesAreReplayedByOneCommand(t *testing.T) {
	got := []string{replay("/a/step04-epoll/exercises/hot-idle/scene_test.go", 3), replay("/a/step04-epoll/scene_test.go", 7)}
	if diff := cmp.Diff([]string{"make exercise NAME=hot-idle SEED=3", "make scenes STEP=04 SEED=7"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for typed, want := range map[string][2]uint64{"": {1, usualSeeds}, " 7 ": {7, 7}, "2 - 9": {2, 9}, "9-2": {}, "x": {}, "-1": {}} {
		if first, last, err := parseSeeds(typed); [2]uint64{first, last} != want || (err != nil) != (want == [2]uint64{}) {
			t.Errorf("%q gives %d to %d and the error %v, want %v", typed, first, last, err, want)
		}
	}
}
