//go:build exercise

package main

import (
	"testing"

	"eventloop/docs/kit/check"
)

func TestMain(m *testing.M) { check.Main(m, main) }

func TestAnswer(t *testing.T) {
	check.Reading = "docs/03-select.md#the-idea-ask-about-everything-at-once"
	check.Echo(t, check.Mode{Hunt: true})
}
