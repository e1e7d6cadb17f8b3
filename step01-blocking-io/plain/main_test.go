package main

import (
	"testing"

	"eventloop/docs/kit/steptest"
)

func TestMain(m *testing.M) { steptest.Main(m, main) }

func TestOneClientFollowsAnother(t *testing.T) {
	p := steptest.Start(t)
	p.Served().Close()
	p.Served()
}
