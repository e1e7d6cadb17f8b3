// Package check is what the exercises' checks share. It differs from steptest
// in expecting the code to be wrong: it gives up soon, stops at the first
// failure, and explains that failure to a learner.
package check

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/metrics"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"eventloop/docs/kit/child"
	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
)

// Patience is how long a check waits for what should take no time at all.
const Patience = 3 * time.Second

// Reading is the section to which a failure sends the reader. A test sets it
// before its first fact, and again when the subject changes.
var Reading string

// That checks one fact, by calling the learner's code from test. It does
// nothing if an earlier fact has failed, since later ones build on it.
func That(t *testing.T, fact string, test func(t *testing.T)) {
	t.Helper()
	Within(t, Patience, fact, test)
}

// Within is [That] with a time limit of its own.
func Within(t *testing.T, limit time.Duration, fact string, test func(t *testing.T)) {
	t.Helper()
	if t.Failed() {
		return
	}
	guardMemory()
	t.Run(fact, func(t *testing.T) {
		go func() {
			if !echocheck.Soon(limit, func() bool { return t.Context().Err() != nil }) {
				// A goroutine cannot be killed, so a stuck one takes the process with it.
				abort("your code to return", fmt.Sprintf("it was still blocked or looping after %v", limit))
			}
		}()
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
	if _, skipped := errors.AsType[echocheck.Skipped](err); skipped {
		steptest.Must(t, err)
	} else if err != nil {
		Fail(t, expected, "%v", err)
	}
}

// Equal fails unless got, the value that what describes, is want.
func Equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !cmp.Equal(got, want, cmpopts.EquateEmpty(), cmpopts.EquateErrors()) {
		Fail(t, what+": "+Show(want), "%s", Show(got))
	}
}

// Show formats a value for a failure. Of a long text it gives the start and the length.
func Show(value any) string {
	switch value := value.(type) {
	case nil:
		return "no error" // errors are the only interfaces that checks compare
	case string:
		if len(value) > 80 {
			return fmt.Sprintf("%.16q... (%d bytes)", value, len(value))
		}
		return strconv.Quote(value)
	case []string:
		var shown []string
		for _, text := range value {
			shown = append(shown, Show(text))
		}
		return fmt.Sprint(shown)
	}
	return fmt.Sprint(value)
}

// Because adds the likely cause, if there is one, to what happened.
func Because(happened error, cause string) error {
	if happened == nil || cause == "" {
		return happened
	}
	return &echocheck.Failure{Happened: happened, Cause: cause}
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
		Fail(t, what+": "+Show(want), "%s", Show([]string(*l)))
	}
	*l = nil
}

func report(expected, happened string) string {
	happened = strings.ReplaceAll(happened, "\n", "\n          ")
	return fmt.Sprintf("\nexpected: %s\nhappened: %s\nread:     %s", expected, happened, Reading)
}

func abort(expected, happened string) {
	fmt.Println(report(expected, happened+position()))
	os.Exit(1)
}

var answerLine = regexp.MustCompile(`/(exercise\.go:\d+)`)

// position says which line of the answer is running, if any is.
func position() string {
	stacks := make([]byte, 1<<20)
	if match := answerLine.FindSubmatch(stacks[:runtime.Stack(stacks, true)]); match != nil {
		return ", at " + string(match[1])
	}
	return ""
}

// guardMemory ends a loop that appends, recurses or starts goroutines for ever,
// before it fills the machine.
var guardMemory = sync.OnceFunc(func() {
	go func() {
		memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		for range time.Tick(20 * time.Millisecond) {
			if metrics.Read(memory); memory[0].Value.Uint64()-memory[1].Value.Uint64() > child.MostMemory {
				abort("a few megabytes of memory", "something grew past 512 MiB")
			}
		}
	}()
})
