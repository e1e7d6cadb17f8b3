//go:build model && exercise

package main

import (
	"testing"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/scene"
)

func TestScenes(t *testing.T) {
	check.Reading = "docs/04-epoll.md#level-and-edge"
	scene.Play(t, scene.Server{Serve: serve, Thrifty: true})
}
