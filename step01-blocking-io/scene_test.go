//go:build model

package main

import (
	"testing"

	"eventloop/docs/kit/scene"
)

func TestScenes(t *testing.T) { scene.Play(t, scene.Server{Serve: serve, OneAtATime: true}) }
