package main

import (
	"context"
	"fmt"

	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/report"
)

var busyPoll = wall{
	title:    "ten silent clients",
	question: "Ten clients connect and send nothing more. How much CPU does the server use?",
	choices:  []string{"next to none", "a few per cent of a core", "all that it can get of one core"},
	run:      (*demo).busyPoll,
}

func (d *demo) busyPoll(ctx context.Context) (finding, error) {
	used, err := d.idleCPU(ctx, 2, 3)
	if err != nil {
		return unclear, err
	}
	if used[0] < 1 || used[0] < 10*used[1] { // a busy machine gives it only a small share
		return unclear, nil
	}
	return finding{2, fmt.Sprintf("Step 02 spent %s of a core asking each socket for bytes and "+
		"hearing EAGAIN. Step 03 asks the kernel to wake it when one is ready, and spent %s.",
		report.Percent(used[0]), report.Percent(used[1]))}, nil
}

// idleCPU returns the percentage of a core that each of these steps uses.
func (d *demo) idleCPU(ctx context.Context, steps ...int) (used []float64, _ error) {
	span := 3 * d.second
	d.say("Ten clients connect and go quiet. We watch the server do nothing for %v.\n", span)
	for _, n := range steps {
		s, err := d.step(ctx, n)
		if err != nil {
			return nil, err
		}
		if err := s.Grow(ctx, 10); err != nil {
			return nil, err
		}
		percent, err := measure.IdleCPU(ctx, s.PID, span)
		if err != nil {
			return nil, err
		}
		d.result(d.name(n), "%4s of a core", report.Percent(percent))
		used = append(used, percent)
	}
	return used, nil
}
