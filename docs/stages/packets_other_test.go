//go:build exercise && !linux

package stages

import (
	"testing"

	"eventloop/docs/kit/echocheck"
)

// packets is not needed in a browser, where the model counts send too. Elsewhere the check has been skipped by now.
func packets(*testing.T, *echocheck.Client) int { return 0 }
