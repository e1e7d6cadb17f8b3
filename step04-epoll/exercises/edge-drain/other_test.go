//go:build !linux && (exercise || solution)

package main

import (
	"testing"

	"eventloop/step01-blocking-io/steptest"
)

func TestAnswer(t *testing.T) { steptest.NeedLinux(t) }
