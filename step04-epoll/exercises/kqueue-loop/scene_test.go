//go:build model && exercise

package main

import (
	"testing"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/scene"
)

func TestScenes(t *testing.T) {
	check.Reading = "docs/05-file-events.md#optional-kqueue-and-evport"
	scene.Play(t, scene.Server{Serve: serve, WaitsWith: "kevent", Thrifty: true})
}
