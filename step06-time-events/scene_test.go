//go:build model

package main

import (
	"testing"
	"time"

	"eventloop/docs/kit/scene"
	"eventloop/step01-blocking-io/sock"
	"eventloop/step05-file-events/poller"
)

func TestScenes(t *testing.T) {
	const idle = 30 * time.Second
	for _, backend := range poller.Names() {
		t.Run(backend, func(t *testing.T) {
			scene.Play(t, scene.Server{
				Serve: func(ln *sock.Listener) error { return serve(ln, backend, idle) },
				Idle:  idle, Thrifty: true, Deletes: true,
			})
		})
	}
}
