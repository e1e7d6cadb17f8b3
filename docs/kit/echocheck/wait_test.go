package echocheck

import (
	"os"
	"testing"
	"time"
)

func TestAPauseOfTheTestIsNotBlamedOnTheServer(t *testing.T) {
	const patience = 3 * slice
	looks := 0
	// The first look lasts longer than all the patience, and the third succeeds.
	done := func() bool {
		if looks++; looks%3 == 1 {
			time.Sleep(patience + slice)
		}
		return looks%3 == 0
	}
	if !Soon(patience, done) {
		t.Error("Soon gave up")
	}
	looks = 0
	_, err := patiently(patience, func(time.Time) error { return nil }, func([]byte) (int, error) {
		if done() {
			return 1, nil
		}
		return 0, os.ErrDeadlineExceeded
	}, nil)
	if err != nil {
		t.Errorf("a read gave up: %v", err)
	}
}
