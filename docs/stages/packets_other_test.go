//go:build exercise && !linux

package stages

import (
	"testing"

	"eventloop/docs/kit/child"
	"eventloop/docs/kit/echocheck"
	"eventloop/docs/kit/steptest"
)

func packets(t *testing.T, _ *echocheck.Client) int {
	t.Helper()
	steptest.Must(t, child.NeedsLinux)
	return 0
}
