// Connect is the line client behind `make connect`. It sends what you type to
// a server and prints what comes back, unchanged.
//
// It is an ordinary Go client, on package net. Only the servers are the lesson.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"syscall"

	"eventloop/step01-blocking-io/sock"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: connect HOST:PORT")
	}
	if err := connect(os.Args[1], os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func connect(text string, in io.Reader, out io.Writer) error {
	addr, err := sock.ParseAddr(text)
	if err != nil {
		return err
	}
	conn, err := net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(addr))
	if errors.Is(err, syscall.ECONNREFUSED) {
		return fmt.Errorf("nothing is listening on %s; start the server first", addr)
	} else if err != nil {
		return err
	}
	defer conn.Close()
	log.Printf("connected to %s; type a line, or Ctrl-D to finish", addr)

	go func() {
		// If sending fails, receiving will too, and reports it.
		_ = sendLines(conn, in)
		// Close only our half, so that the last replies still arrive.
		_ = conn.CloseWrite()
	}()
	if _, err := io.Copy(out, conn); err != nil {
		return err
	}
	log.Print("the server closed the connection")
	return nil
}

// sendLines ends the last line if in does not, as a server would wait for its end.
func sendLines(conn io.Writer, in io.Reader) error {
	for lines := bufio.NewReader(in); ; {
		line, readErr := lines.ReadString('\n')
		if readErr != nil && line != "" {
			line += "\n"
		}
		if _, err := io.WriteString(conn, line); err != nil || readErr != nil {
			return err
		}
	}
}
