//go:build model && exercise

package main

import (
	"testing"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/scene"
)

func TestScenes(t *testing.T) {
	check.Reading = "docs/01-blocking-io.md#serving"
	scene.Play(t, scene.Server{Serve: serve, OneAtATime: true})
}
