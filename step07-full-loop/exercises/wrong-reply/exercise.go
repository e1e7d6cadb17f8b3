// Package wrongreply is the part of a server that runs slow queries off the loop.
package wrongreply

// A server's methods are all called on the loop.
type server struct {
	clients map[int]*client

	query func(question string) string // slow
	post  func(f func())               // has the loop call f; safe on any goroutine
	send  func(fd int, text string)    // only on the loop
}

type client struct {
	fd   int
	name string
}

func (s *server) onAccept(fd int, name string) {
	s.clients[fd] = &client{fd: fd, name: name}
}

func (s *server) onRequest(fd int, request string) {
	question := s.clients[fd].name + "'s " + request
	go func() {
		answer := s.query(question)
		s.post(func() {
			if c, connected := s.clients[fd]; connected { // it may have left meanwhile
				s.send(c.fd, answer)
			}
		})
	}()
}

// onHangUp is called just before fd is closed.
func (s *server) onHangUp(fd int) {
	delete(s.clients, fd)
}
