package main

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"

	"eventloop/docs/lab/internal/report"
)

// A move writes to a socket's peer or reads from the socket.
type move struct{ arrive, read int }

var moves = []move{{arrive: 8}, {read: 4}, {arrive: 1}, {read: 5}}

// levelAndEdge uses a socket of its own, because step 04 is too careful ever
// to leave one half read.
func (d *demo) levelAndEdge() error {
	d.say("One more thing: level against edge. After each move on a socket we call epoll_wait.")
	level, err := readiness(unix.EPOLLIN)
	if err != nil {
		return err
	}
	edge, err := readiness(unix.EPOLLIN | unix.EPOLLET)
	if err != nil {
		return err
	}
	table, unread := report.Table{{"", "unread", "level", "edge"}}, 0
	word := map[bool]string{true: "ready", false: "silent"}
	for i, m := range moves {
		name := fmt.Sprintf("the peer sends %d", m.arrive)
		if m.read > 0 {
			name = fmt.Sprintf("we read %d", m.read)
		}
		unread += m.arrive - m.read
		table = append(table, []string{name, fmt.Sprint(unread), word[level[i]], word[edge[i]]})
	}
	d.table(table)
	if slices.Equal(level, []bool{true, true, true, false}) && slices.Equal(edge, []bool{true, false, true, false}) {
		d.say("Level spoke whenever bytes were unread; edge, only when more arrived. " +
			"Under edge, read until EAGAIN, or a half-read socket may wait for ever.")
	}
	return nil
}

// readiness returns whether epoll reports the socket after each move.
func readiness(interest uint32) ([]bool, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(pair[0])
	defer unix.Close(pair[1])
	epfd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	defer unix.Close(epfd)
	if err := unix.EpollCtl(epfd, unix.EPOLL_CTL_ADD, pair[0], &unix.EpollEvent{Events: interest}); err != nil {
		return nil, err
	}
	var ready []bool
	for _, m := range moves {
		if m.arrive > 0 {
			_, err = unix.Write(pair[1], make([]byte, m.arrive))
		} else {
			_, err = unix.Read(pair[0], make([]byte, m.read))
		}
		// A socket pair delivers at once, so there is nothing to wait for.
		n, waitErr := unix.EpollWait(epfd, make([]unix.EpollEvent, 1), 0)
		if err := errors.Join(err, waitErr); err != nil {
			return nil, err
		}
		ready = append(ready, n > 0)
	}
	return ready, nil
}
