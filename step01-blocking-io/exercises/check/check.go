// Package check is what the exercises' checks share. It differs from steptest
// in expecting the code to be wrong: it gives up soon, stops at the first
// failure, and explains that failure to a learner.
package check

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Patience is how long a check waits for what should take no time at all.
const Patience = 3 * time.Second

// Chapter is where a failure sends the reader: the chapter of the step that
// the test is running in, unless the test changes it.
var Chapter = func() string {
	step, _ := filepath.Abs("../..") // without a working directory, no test would have started
	return "docs/" + strings.TrimPrefix(filepath.Base(step), "step") + ".md"
}()

// That checks one fact, by calling the learner's code from test. It does
// nothing if an earlier fact has failed, since later ones build on it.
func That(t *testing.T, fact string, test func(t *testing.T)) {
	t.Helper()
	within(t, Patience, fact, test)
}

func within(t *testing.T, limit time.Duration, fact string, test func(t *testing.T)) {
	t.Helper()
	if t.Failed() {
		return
	}
	guardMemory()
	t.Run(fact, func(t *testing.T) {
		// A goroutine cannot be killed, so a stuck one takes the process with it.
		watchdog := time.AfterFunc(limit, func() {
			abort("your code to return", fmt.Sprintf("it was still blocked or looping after %v", limit))
		})
		defer watchdog.Stop()
		defer func() {
			if cause := recover(); cause != nil {
				t.Error(report("no panic", fmt.Sprintf("panic: %v%s", cause, position())))
			}
		}()
		test(t)
	})
}

// Fail ends the check, saying what should have happened and what did.
func Fail(t *testing.T, expected, happened string, args ...any) {
	t.Helper()
	t.Fatal(report(expected, fmt.Sprintf(happened, args...)))
}

// NoError fails if err, which is what happened, is not nil.
func NoError(t *testing.T, expected string, err error) {
	t.Helper()
	if err != nil {
		Fail(t, expected, "%v", err)
	}
}

// Equal fails unless got, the value that what describes, is want.
func Equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !cmp.Equal(got, want, cmpopts.EquateEmpty(), cmpopts.EquateErrors()) {
		Fail(t, what+": "+show(want), "%s", show(got))
	}
}

func show[T any](value T) string {
	switch any(value).(type) {
	case string, []string:
		return fmt.Sprintf("%.80q", any(value))
	}
	return fmt.Sprint(value)
}

// A Log records which callbacks ran, in order.
type Log []string

// Note adds an entry.
func (l *Log) Note(entry string) { *l = append(*l, entry) }

// Func returns a callback that adds an entry.
func (l *Log) Func(entry string) func() { return func() { l.Note(entry) } }

// Expect fails unless the entries since the last Expect are want.
func (l *Log) Expect(t *testing.T, what string, want ...string) {
	t.Helper()
	if !slices.Equal(*l, want) {
		Fail(t, what+": "+show(want), "%s", show([]string(*l)))
	}
	*l = nil
}

func report(expected, happened string) string {
	happened = strings.ReplaceAll(happened, "\n", "\n          ")
	return fmt.Sprintf("\nexpected: %s\nhappened: %s\nread:     %s", expected, happened, Chapter)
}

func abort(expected, happened string) {
	fmt.Println(report(expected, happened+position()))
	os.Exit(1)
}

var answerLine = regexp.MustCompile(`/((?:exercise|solution)\.go:\d+)`)

// position says which line of the answer is running, if any is.
func position() string {
	stacks := make([]byte, 1<<20)
	if match := answerLine.FindSubmatch(stacks[:runtime.Stack(stacks, true)]); match != nil {
		return ", at " + string(match[1])
	}
	return ""
}

// guardMemory ends a loop that appends for ever before it fills the machine.
var guardMemory = sync.OnceFunc(func() {
	go func() {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for range time.Tick(100 * time.Millisecond) {
			if metrics.Read(heap); heap[0].Value.Uint64() > 512<<20 {
				abort("a few megabytes of memory", "something grew past 512 MiB")
			}
		}
	}()
})
