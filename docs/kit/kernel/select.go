package kernel

import (
	"syscall"
	"time"
)

// scan is the whole of select and poll. The kernel remembers nothing between
// calls. So each call asks every file whether it is ready, joins every file's
// wait queue, and after each wake-up asks them all again.
func (k *Kernel) scan(c *Call, judge func(asked, ready Events) Events) ([]Events, error) {
	var files []*file
	for _, watch := range c.Watch {
		if f, err := k.file(watch.FD); err == nil {
			files = append(files, f)
		}
	}
	results := make([]Events, len(c.Watch))
	err := k.await(c, func() bool {
		for i, watch := range c.Watch {
			if f, err := k.file(watch.FD); err == nil {
				results[i] = judge(watch.Events, f.ready())
			} else if watch.FD >= 0 {
				results[i] = judge(watch.Events, Invalid)
			}
			if results[i] != 0 {
				c.Ready = append(c.Ready, Event{watch.FD, results[i]})
			}
		}
		return len(c.Ready) > 0
	}, files...)
	return results, err
}

// Poll is poll(2). It returns what each entry of watch is ready for.
func (k *Kernel) Poll(watch []Event, timeout time.Duration) (results []Events, n int, err error) {
	c := &Call{Name: "poll", FD: -1, Watch: watch, Waits: true, Timeout: timeout}
	n, err = k.call(c, func() (_ int, err error) {
		if len(watch) > k.limit {
			return 0, syscall.EINVAL
		}
		results, err = k.scan(c, func(asked, ready Events) Events { return ready & (asked | unasked | Invalid) })
		return len(c.Ready), err
	})
	return results, n, err
}

// Select is select(2), with In, Out and Urgent for its three sets. It returns
// the finished call, whose Ready and Slept are select's results.
func (k *Kernel) Select(watch []Event, timeout time.Duration) *Call {
	c := &Call{Name: "select", FD: -1, Watch: watch, Waits: true, Timeout: timeout}
	_, _ = k.call(c, func() (bits int, err error) { // c holds the results
		for _, each := range watch {
			if _, err := k.file(each.FD); err != nil {
				return 0, err
			}
		}
		_, err = k.scan(c, func(asked, ready Events) Events {
			// Select has no set for errors. It says that a call would not block.
			return asked & (ready | when(ready&unasked != 0, In) | when(ready&Failed != 0, Out))
		})
		for _, event := range c.Ready {
			for events := event.Events; events != 0; events &= events - 1 {
				bits++
			}
		}
		return bits, err
	})
	return c
}
