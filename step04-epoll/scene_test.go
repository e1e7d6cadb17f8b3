//go:build model

package main

import (
	"testing"

	"eventloop/docs/kit/scene"
	"eventloop/step01-blocking-io/sock"
)

func TestScenes(t *testing.T) {
	for name, edge := range map[string]bool{"level": false, "edge": true} {
		t.Run(name, func(t *testing.T) {
			scene.Play(t, scene.Server{
				Serve:   func(ln *sock.Listener) error { return serve(ln, edge) },
				Thrifty: true, Deletes: true,
			})
		})
	}
}
