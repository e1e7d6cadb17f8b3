package main

import (
	"testing"

	"eventloop/docs/kit/steptest"
)

func TestMain(m *testing.M) { steptest.Main(m, main) }

func TestEcho(t *testing.T) { steptest.Suite(t, steptest.Mode{NeverIdle: true}) }

func TestASilentClientIsReadOverAndOver(t *testing.T) {
	p := steptest.Start(t)
	p.Served()
	before := p.Reads()
	steptest.Eventually(t, "50,000 fruitless reads", func() bool { return p.Reads()-before > 50_000 })
	if p.Idle() {
		t.Error("the server slept")
	}
}
