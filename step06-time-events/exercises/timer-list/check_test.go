//go:build exercise || solution

package timers

import (
	"testing"

	"eventloop/step01-blocking-io/exercises/check"
	"eventloop/step06-time-events/exercises/timercheck"
)

func TestAnswer(t *testing.T) {
	check.Reading = "docs/06-time-events.md#ours"
	timercheck.Run(t, func() timercheck.Timers[*Timer] { return &List{} })
}
