package main

import "time"

// The poller itself is in epoll.go on Linux, and in kqueue.go on macOS and FreeBSD.

// forever is the timeout of a wait that only a descriptor can end.
const forever time.Duration = -1

// A mask is a set of things to wait for.
type mask uint8

const (
	readable mask = 1 << iota
	writable
)

// An event says that a descriptor is ready.
type event struct {
	fd    int
	ready mask
}
