package unix

import (
	"sync"

	"eventloop/docs/kit/kernel/bridge"
)

func init() { usual = sync.OnceValue(bridge.New) }

// This compiles only while the bridge has the same numbers for its signals.
var _ = [1]int{}[(SIGWINCH^bridge.Interrupt)|(SIGSTOP^bridge.Stop)|(SIGCONT^bridge.Continue)]
