package main

import (
	"testing"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
	"eventloop/step01-blocking-io/sock"
	"eventloop/step07-full-loop/ae"
)

func TestMain(m *testing.M) { steptest.Main(m, main) }

func TestAQuestionIsAnsweredAfterAHalfClose(t *testing.T) {
	for _, args := range [][]string{nil, {"-inline"}} {
		c := steptest.Start(t, args...).Served()
		steptest.Must(t, c.Send([]byte("why?\n")))
		steptest.Must(t, c.CloseWrite())
		steptest.Must(t, c.Expect([]byte("why?\nthe answer is 42\n")))
		steptest.Must(t, c.ExpectEOF())
	}
}

func TestASlowReaderLosesNothing(t *testing.T) {
	c, data := steptest.Start(t).Served(), echocheck.Numbered()
	steptest.Must(t, c.Expect(data[:c.Stall(data)]))
}

func TestOthersAreServedMeanwhileAndNeverGetTheAnswer(t *testing.T) {
	ln, err := sock.Listen(":0")
	steptest.Must(t, err)
	defer ln.Close()
	loop, err := ae.New("")
	steptest.Must(t, err)
	answers, stopped := make(chan string), make(chan error)
	s := &server{ln: ln, loop: loop, think: func() string { return <-answers }}
	go func() { stopped <- s.serve() }()
	defer func() { loop.Stop(); steptest.Must(t, <-stopped); loop.Close() }()

	dial := func() *echocheck.Client {
		c, err := echocheck.Dial(ln.Addr.String(), steptest.Patience)
		steptest.Must(t, err)
		t.Cleanup(func() { c.Close() })
		return c
	}
	alice, carol := dial(), dial()
	steptest.Must(t, alice.RoundTrip("my balance?\n"))
	steptest.Must(t, alice.Reset())
	steptest.Must(t, carol.RoundTrip("served meanwhile\n")) // and Alice's descriptor is now free
	others := []*echocheck.Client{dial(), dial(), dial()}   // one of whom is given it
	for _, bob := range others {
		steptest.Must(t, bob.RoundTrip("hello\n"))
	}
	answers <- "for Alice alone\n"
	for _, bob := range others {
		steptest.Must(t, bob.RoundTrip("mine?\n"))
		answers <- "for Bob\n"
		steptest.Must(t, bob.Expect([]byte("for Bob\n")))
	}
}
