//go:build model

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/scene"
	"eventloop/step01-blocking-io/sock"
	"eventloop/step05-file-events/poller"
	"eventloop/step07-full-loop/ae"
	"eventloop/step07-full-loop/kvserver"
)

const sceneIdle = 30 * time.Second

func TestScenesOfEcho(t *testing.T) {
	playOnEachBackend(t, nil, func(ctx context.Context, ln *sock.Listener, loop *ae.Loop) error {
		return runEcho(ctx, ln, loop, kvserver.DefaultMaxClients, sceneIdle)
	})
}

func TestScenesOfRedis(t *testing.T) {
	playOnEachBackend(t, talkRedis, func(ctx context.Context, ln *sock.Listener, loop *ae.Loop) error {
		return kvserver.Serve(ctx, ln, loop, kvserver.Config{IdleTimeout: sceneIdle})
	})
}

func playOnEachBackend(t *testing.T, talk func(string, *rand.Rand) scene.Conversation,
	run func(context.Context, *sock.Listener, *ae.Loop) error,
) {
	t.Helper()
	for _, backend := range poller.Names() {
		serve := func(ctx context.Context, ln *sock.Listener) error {
			loop, err := ae.New(backend)
			if err != nil {
				return err
			}
			return errors.Join(run(ctx, ln, loop), loop.Close())
		}
		t.Run(backend, func(t *testing.T) {
			// The Redis server is not thrifty: it reads a client once more, unasked, before it dismisses it.
			scene.Play(t, scene.Server{ServeUntil: serve, Talk: talk, Idle: sceneIdle, Thrifty: talk == nil, Deletes: true})
		})
	}
}

// talkRedis pipelines commands on keys that are the client's own, so that it
// knows each reply whatever the other clients do.
func talkRedis(name string, random *rand.Rand) scene.Conversation {
	count := 0
	bulk := func(text string) string { return fmt.Sprintf("$%d\r\n%s\r\n", len(text), text) }
	array := func(words ...string) string {
		text := fmt.Sprintf("*%d\r\n", len(words))
		for _, word := range words {
			text += bulk(word)
		}
		return text
	}
	exchange := func(value string) (request, reply string) {
		switch list := name + ":list"; random.IntN(6) {
		case 0:
			return array("SET", name, value) + array("GET", name) + array("GET", name), "+OK\r\n" + bulk(value) + bulk(value)
		case 1:
			count++
			return "INCR " + name + ":count\r\n", fmt.Sprintf(":%d\r\n", count)
		case 2:
			return array("RPUSH", list, value) + array("BLPOP", list, "0"), ":1\r\n" + array(list, value)
		case 3:
			return "MULTI\r\n" + array("ECHO", value) + "EXEC\r\n", "+OK\r\n+QUEUED\r\n" + array(value)
		case 4:
			return array("GET"), "-ERR wrong number of arguments for 'get' command\r\n"
		}
		return array("ECHO", value), bulk(value)
	}
	return func(size int) (requests, replies []byte) {
		for len(replies) < size {
			request, reply := exchange(strings.Repeat(name+"\r\n", random.IntN(size/len(name)/2+2)))
			requests, replies = append(requests, request...), append(replies, reply...)
		}
		return requests, replies
	}
}
