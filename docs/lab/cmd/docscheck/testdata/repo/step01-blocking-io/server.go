package main

import "flag"

var threads = flag.Bool("threads", false, "a thread per client")

const (
	small = 1
	large = 2
)

type server struct{}

// serve never returns.
func (s *server) serve() {
	for {
		if ready() {
			read()
		} else {
			wait()
		}

		switch state {
		case open:
			write()
		}
		done()
	}
}

func TestEcho() {}
