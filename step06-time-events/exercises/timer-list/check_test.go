//go:build exercise

package timers

import (
	"testing"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/timercheck"
)

func TestAnswer(t *testing.T) {
	check.Reading = "docs/06-time-events.md#ours"
	timercheck.Run(t, func() timercheck.Timers[*Timer] { return &List{} })
}
