package main

import (
	"testing"

	"eventloop/docs/kit/steptest"
)

func TestMain(m *testing.M) { steptest.Main(m, main) }

func TestEcho(t *testing.T) { steptest.Suite(t, steptest.Mode{Args: []string{"-post"}}) }
