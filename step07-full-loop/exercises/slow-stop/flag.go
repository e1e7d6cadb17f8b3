package main

import "sync/atomic"

// A stopFlag is an atomic.Bool that the checks can hold up, as a scheduler
// might. The fault is not in this file.
type stopFlag struct {
	atomic.Bool
}

var beforeStore = func() {}

// Store sets the flag to value.
func (f *stopFlag) Store(value bool) {
	beforeStore()
	f.Bool.Store(value)
}
