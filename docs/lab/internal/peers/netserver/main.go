// Netserver is the server that one would write at work: package net, and a
// goroutine for each connection. The lab measures the steps against it.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"

	"eventloop/docs/lab/internal/peers/kv"
)

// bufferSize is what package bufio would choose.
const bufferSize = 4 << 10

func main() {
	addr := flag.String("addr", "127.0.0.1:0", "listen on `HOST:PORT`")
	plain := flag.Bool("echo", false, "serve echo, not the Redis protocol")
	flag.Parse()
	serve := (&keyServer{db: kv.New()}).serve
	if *plain {
		serve = echo
	}
	ln, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("listening on", ln.Addr())
	for {
		conn, err := ln.Accept()
		if err != nil {
			log.Fatal(err)
		}
		go serve(conn)
	}
}

// echo avoids io.Copy, which on Linux would hold a pipe for every connection.
func echo(conn net.Conn) {
	defer conn.Close()
	buf := make([]byte, bufferSize)
	for {
		n, err := conn.Read(buf)
		if err != nil {
			return
		}
		if _, err := conn.Write(buf[:n]); err != nil {
			return
		}
	}
}
