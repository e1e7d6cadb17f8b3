//go:build model && exercise

package main

import (
	"testing"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/scene"
)

func TestScenes(t *testing.T) {
	check.Reading = "docs/03-select.md#the-code"
	scene.Play(t, scene.Server{Serve: serve, Thrifty: true})
}
