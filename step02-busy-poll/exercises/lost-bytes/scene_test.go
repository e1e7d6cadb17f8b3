//go:build model && exercise

package main

import (
	"testing"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/scene"
)

func TestScenes(t *testing.T) {
	check.Reading = "docs/02-busy-poll.md#what-the-thread-used-to-remember"
	scene.Play(t, scene.Server{Serve: serve, NeverIdle: true, Hunt: true})
}
