//go:build exercise

package main

import (
	"testing"

	"eventloop/docs/kit/check"
)

func TestMain(m *testing.M) { check.Main(m, main) }

func TestAnswer(t *testing.T) {
	check.Reading = "docs/01-blocking-io.md#serving"
	check.Echo(t, check.Mode{
		OneAtATime: true,
		Silent:     "the server never reaches write: it reads until end of file first, or into a buffer of length 0",
		Lost:       "write took only part of the data; use the count that it returns, and write the rest",
	})
}
