//go:build !linux && (exercise || solution)

package main

import (
	"testing"

	"eventloop/docs/kit/steptest"
)

func TestAnswer(t *testing.T) { steptest.NeedLinux(t) }
