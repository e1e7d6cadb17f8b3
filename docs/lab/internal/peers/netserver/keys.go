package main

import (
	"net"
	"slices"
	"sync"

	"eventloop/docs/lab/internal/peers/kv"
	"eventloop/step07-full-loop/resp"
)

// A keyServer takes its lock and writes once for each read, not once for each
// request, so that it gains as much from a pipeline as an event loop does.
type keyServer struct {
	mu sync.Mutex
	db *kv.DB
}

func (s *keyServer) serve(conn net.Conn) {
	defer conn.Close()
	var (
		input   = make([]byte, 0, bufferSize)
		at      resp.Progress
		replies resp.Writer
	)
	for {
		input = slices.Grow(input, 1)
		n, err := conn.Read(input[len(input):cap(input)])
		if err != nil {
			return
		}
		input = input[:len(input)+n]

		s.mu.Lock()
		used, err := s.db.Answer(input, &at, &replies)
		s.mu.Unlock()
		if err != nil {
			return
		}
		input = slices.Delete(input, 0, used)
		if _, err := conn.Write(replies.Bytes()); err != nil {
			return
		}
		replies.Reset()
	}
}
