//go:build !linux

package main

import (
	"testing"

	"eventloop/docs/kit/steptest"
)

func TestEcho(t *testing.T) { steptest.NeedLinux(t) }
