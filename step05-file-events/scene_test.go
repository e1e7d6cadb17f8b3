//go:build model

package main

import (
	"testing"

	"eventloop/docs/kit/scene"
	"eventloop/step01-blocking-io/sock"
	"eventloop/step05-file-events/poller"
)

func TestScenes(t *testing.T) {
	for _, backend := range poller.Names() {
		t.Run(backend, func(t *testing.T) {
			scene.Play(t, scene.Server{
				Serve:   func(ln *sock.Listener) error { return serve(ln, backend) },
				Thrifty: true, Deletes: true,
			})
		})
	}
}
