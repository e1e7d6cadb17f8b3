//go:build exercise || solution

package timers

import (
	"testing"

	"eventloop/step06-time-events/exercises/timercheck"
)

func TestAnswer(t *testing.T) {
	timercheck.Run(t, func() timercheck.Timers[*Timer] { return &List{} })
}
