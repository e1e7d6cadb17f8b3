//go:build linux && exercise

package main

import (
	"testing"

	"eventloop/docs/kit/check"
)

func TestMain(m *testing.M) { check.Main(m, main) }

func TestAnswer(t *testing.T) {
	check.Reading = "docs/04-epoll.md#keeping-the-kernel-up-to-date"
	check.Echo(t, check.Mode{Hunt: true})
}
