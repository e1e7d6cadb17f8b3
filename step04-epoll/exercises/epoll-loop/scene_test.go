//go:build model && exercise

package main

import (
	"testing"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/scene"
)

func TestScenes(t *testing.T) {
	check.Reading = "docs/04-epoll.md#keeping-the-kernel-up-to-date"
	scene.Play(t, scene.Server{Serve: serve, WaitsWith: "epoll_wait", Thrifty: true, Deletes: true})
}
