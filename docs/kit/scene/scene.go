// Package scene plays scripts of what clients do against a server on the model
// kernel, and checks every system call that it makes. docs/model-kernel.md is
// its manual.
//
// The server runs inside the test, so a test file that uses this package needs
// the build tag "model", which only the model's overlay sets.
package scene

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/check"
	"eventloop/step01-blocking-io/sock"
)

// A Server is the code under test, and what may be asked of it. By default it
// is an echo server that serves many clients, and sleeps until one needs it.
type Server struct {
	// Serve is called afresh for each scene, with a blocking listener.
	Serve func(*sock.Listener) error
	// ServeUntil is Serve for a server that stops cleanly when ctx is done.
	ServeUntil func(ctx context.Context, ln *sock.Listener) error
	// Talk starts one client's conversation, if that is not echo.
	Talk func(client string, random *rand.Rand) Conversation

	OneAtATime bool          // it need not serve two clients at once
	NeverIdle  bool          // it may spin
	Idle       time.Duration // it has timers, and closes a client that is silent for this long
	WaitsWith  string        // if not empty, the one call that it may wait in, such as "epoll_wait"
	Thrifty    bool          // it makes no call that the kernel's answers show to be needless
	Deletes    bool          // it takes a client out of epoll before closing it
	Hunt       bool          // naming the likely cause would give the answer away
}

// A Conversation returns about size more bytes to send, and the reply that they are due.
type Conversation func(size int) (request, reply []byte)

// SeedEnv names the variable that picks one seed, or a range such as 1-1000.
const SeedEnv = "EVENTLOOP_SEED"

// usualSeeds is how many times each scene is played, unless [SeedEnv] says otherwise.
const usualSeeds = 5

// Play plays every scene that suits the server, each as one fact, and stops at
// the first failure.
func Play(t *testing.T, server Server) {
	t.Helper()
	first, last, err := parseSeeds(os.Getenv(SeedEnv))
	if err != nil {
		t.Fatal(err)
	}
	_, caller, _, _ := runtime.Caller(1)
	check.Reading = cmp.Or(check.Reading, "docs/model-kernel.md#scenes")
	limit := time.Duration(min(last-first+usualSeeds, 1e6)) * check.Patience // only a loop that makes no calls needs it
	for _, script := range scripts {
		if script.suits != nil && !script.suits(server) {
			continue
		}
		check.Within(t, limit, "scene: "+script.name, func(t *testing.T) {
			t.Helper()
			for seed := first; seed <= last; seed++ {
				if s := perform(t, server, script, seed, nil); s.failure != nil {
					if err := saveFilm(t, server, script, seed); err != nil {
						t.Error(err)
					}
					check.Fail(t, s.failure.expected, "%s\nto see seed %d again: %s", s.report(), seed, replay(caller, seed))
				}
			}
		})
	}
}

func parseSeeds(typed string) (first, last uint64, _ error) {
	if strings.TrimSpace(typed) == "" {
		return 1, usualSeeds, nil
	}
	from, to, isRange := strings.Cut(typed, "-")
	if !isRange {
		to = from
	}
	first, err1 := strconv.ParseUint(strings.TrimSpace(from), 10, 32)
	last, err2 := strconv.ParseUint(strings.TrimSpace(to), 10, 32)
	if err1 != nil || err2 != nil || first > last {
		return 0, 0, fmt.Errorf("SEED is a number, or a range such as 1-1000, not %q", typed)
	}
	return first, last, nil
}

// replay returns the command that plays one seed of the scenes in a test file.
func replay(file string, seed uint64) string {
	above, folder := path.Split(path.Dir(file))
	if path.Base(above) == "exercises" {
		return fmt.Sprintf("make exercise NAME=%s SEED=%d", folder, seed)
	}
	step, _, _ := strings.Cut(strings.TrimPrefix(folder, "step"), "-")
	return fmt.Sprintf("make scenes STEP=%s SEED=%d", step, seed)
}
