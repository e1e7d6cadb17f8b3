// Package signal stands in for os/signal where there is no real process to
// send a signal to: in a browser, or in a scene. See overlay.Options.Signals.
package signal

import (
	"context"
	"os"
	"slices"
	"sync"
)

type handler struct {
	signal os.Signal
	to     chan<- os.Signal // nil to ignore it
}

var (
	mu       sync.Mutex
	handlers []handler
)

// Deliver sends a signal to the program. It reports false if the program has
// not asked for it, in which case a real one would most likely have ended.
func Deliver(signal os.Signal) (handled bool) {
	mu.Lock()
	defer mu.Unlock()
	for _, h := range handlers {
		if h.signal == signal {
			handled = true
			select {
			case h.to <- signal:
			default:
			}
		}
	}
	return handled
}

// Notify has the signals sent to c.
func Notify(c chan<- os.Signal, signals ...os.Signal) {
	mu.Lock()
	defer mu.Unlock()
	for _, signal := range signals {
		handlers = append(handlers, handler{signal, c})
	}
}

// NotifyContext returns a context that the first of the signals cancels.
func NotifyContext(parent context.Context, signals ...os.Signal) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	c := make(chan os.Signal, 1)
	Notify(c, signals...)
	go func() {
		select {
		case <-c:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(); Stop(c) }
}

// Ignore has the signals do nothing.
func Ignore(signals ...os.Signal) {
	Reset(signals...)
	Notify(nil, signals...)
}

// Reset undoes Notify and Ignore for the signals, or with none for all.
func Reset(signals ...os.Signal) {
	forget(func(h handler) bool { return len(signals) == 0 || slices.Contains(signals, h.signal) })
}

// Stop undoes Notify for c.
func Stop(c chan<- os.Signal) { forget(func(h handler) bool { return h.to == c }) }

func forget(which func(handler) bool) {
	mu.Lock()
	defer mu.Unlock()
	handlers = slices.DeleteFunc(handlers, which)
}
