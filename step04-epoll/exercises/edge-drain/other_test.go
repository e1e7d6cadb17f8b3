//go:build !linux && exercise

package main

import (
	"testing"

	"eventloop/docs/kit/steptest"
)

func TestAnswer(t *testing.T) { steptest.NeedLinux(t) }
