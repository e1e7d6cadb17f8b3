//go:build !linux

package main

import (
	"testing"

	"eventloop/step01-blocking-io/steptest"
)

func TestEcho(t *testing.T) { steptest.NeedLinux(t) }
