package main

import (
	"bytes"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/steptest"
)

func TestRepliesArriveAfterTheInputEnds(t *testing.T) {
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	steptest.Must(t, err)
	defer ln.Close()
	go func() {
		if conn, err := ln.Accept(); err == nil {
			defer conn.Close()
			_ = conn.SetDeadline(time.Now().Add(steptest.Patience))
			all, _ := io.ReadAll(conn)
			_, _ = conn.Write(bytes.ToUpper(all))
		}
	}()
	var out strings.Builder
	steptest.Must(t, connect(ln.Addr().String(), strings.NewReader("one\r\ntwo"), &out))
	if want := "ONE\r\nTWO\n"; out.String() != want {
		t.Errorf("printed %q, want %q", out.String(), want)
	}
}

func TestAMissingServerIsExplained(t *testing.T) {
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	steptest.Must(t, err)
	ln.Close()
	err = connect(ln.Addr().String(), strings.NewReader(""), io.Discard)
	if err == nil || !strings.Contains(err.Error(), "start the server") {
		t.Errorf("got %v, want advice to start the server", err)
	}
}
