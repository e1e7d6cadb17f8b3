// Myloop is an echo server, or a small Redis, on an event loop of its own.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

var (
	addr      = flag.String("addr", "127.0.0.1:7108", "listen on this `HOST:PORT`")
	adminAddr = flag.String("admin", "", "take the operator's commands on this `HOST:PORT`")
	idle      = flag.Duration("idle", 0, "close a client that is silent for this long; 0 means never")
	status    = flag.Duration("status", 0, "print the number of clients this often; 0 means never")
	redis     = flag.Bool("redis", false, "speak Redis's protocol, not echo")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	// Go opens descriptors of its own at its first timer, and aborts if there
	// are none left. Make that happen now.
	time.AfterFunc(time.Hour, func() {}).Stop()
	signal.Ignore(unix.SIGPIPE) // or printing to a closed pipe would end the program

	l, err := newLoop()
	if err != nil {
		return err
	}
	s := &server{loop: l, idle: *idle}
	s.main = newPort(s, s.echo)
	s.admin = newPort(s, s.obey)
	if *redis {
		s.main.receive = (*client).takeRequests
		s.main.readAhead = true
		s.db = newDatabase(l)
	}

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGTERM, unix.SIGINT)
	go func() {
		<-signals
		l.post(s.stop)
	}()

	if err := s.main.open("listening", *addr); err != nil {
		return err
	}
	if *adminAddr != "" {
		if err := s.admin.open("admin", *adminAddr); err != nil {
			return err
		}
	}
	if *status > 0 {
		l.every(*status, func() { fmt.Println("clients:", len(s.main.clients)) })
	}
	if err := l.run(s.finished); err != nil {
		return err
	}
	fmt.Println("bytes echoed:", s.echoed)
	return nil
}
