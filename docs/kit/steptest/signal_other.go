//go:build !linux

package steptest

// Pester skips the rest of the test: only Linux can signal another process's threads.
func (p *Process) Pester() { NeedLinux(p.t) }
