//go:build !linux

package measure

// Pin does nothing here: only on Linux can a process choose its cores.
func Pin() (wrapper []string, err error) { return nil, nil }
