package proc

import "eventloop/docs/kit/child"

// CPUTime returns the user and system time that a process has used.
var CPUTime = child.CPUTime
