//go:build darwin || dragonfly || freebsd || netbsd || openbsd

package poller

// The kqueue back end has run only on the model kernel, so the default is
// select, whose code has also run on a real one.
var backends = []backend{{"select", newSelect}, {"kqueue", newKqueue}}
