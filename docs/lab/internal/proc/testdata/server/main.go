// A stand-in for a step: it listens, says where, and sleeps.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"os/signal"
	"syscall"
)

func main() {
	addr := flag.String("addr", "", "where to listen")
	stubborn := flag.Bool("stubborn", false, "ignore SIGTERM")
	flag.Parse()
	if *stubborn {
		signal.Ignore(syscall.SIGTERM)
	}
	l, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("listening on", l.Addr())
	for {
		if _, err := l.Accept(); err != nil {
			log.Fatal(err)
		}
	}
}
