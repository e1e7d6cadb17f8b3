package main

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/report"
)

var selecting = wall{
	title:    "one busy client in a crowd",
	question: "One client is busy. A crowd of others connect and send nothing. What does each of its echoes cost the server now?",
	choices:  []string{"about the same, as the others are idle", "more, the larger the crowd"},
	run:      (*demo).selecting,
}

// crowded is what one server made of growing crowds.
type crowded struct {
	trip, cpu []time.Duration // for one echo, beside each size of crowd
	served    int
	whyFull   string
}

func (c crowded) growth() float64 { return float64(c.cpu[len(c.cpu)-1]) / float64(c.cpu[0]) }

func (d *demo) selecting(ctx context.Context) (finding, error) {
	steps := []int{3, 4}
	if runtime.GOOS != "linux" {
		d.say(needsLinux)
		steps = steps[:1]
	}
	runs, largest, err := d.crowds(ctx, steps...)
	if err != nil {
		return unclear, err
	}
	return concludeSelect(runs, largest), nil
}

// crowds measures each of these steps, beside crowds of up to largest.
func (d *demo) crowds(ctx context.Context, steps ...int) (runs []crowded, largest int, _ error) {
	most, err := d.room(1100)
	if err != nil {
		return nil, 0, err
	}
	largest = min(1000, most-1)
	sizes := []int{0, largest / 10, largest / 2, largest}
	d.say("One client sends a line and waits for it, over and over, beside idle ones.")
	table := report.Table{{"idle clients"}}
	for _, size := range sizes {
		table = append(table, []string{report.Count(size)})
	}
	for _, n := range steps {
		run, err := d.crowd(ctx, n, sizes, most)
		if err != nil {
			return nil, 0, err
		}
		runs = append(runs, run)
		table[0] = append(table[0], d.name(n)+"\nround trip", "server CPU")
		for i := range sizes {
			table[i+1] = append(table[i+1], report.Duration(run.trip[i]), report.Duration(run.cpu[i]))
		}
	}
	d.table(table)
	d.say("Then the crowd grows to %s.\n", report.Count(most))
	for i, run := range runs {
		d.result(d.name(steps[i]), "serves %s%s", report.Count(run.served), run.whyFull)
	}
	return runs, largest, nil
}

func concludeSelect(runs []crowded, idle int) finding {
	if runs[0].growth() < 1.5 || len(runs) > 1 && runs[0].growth() < 1.5*runs[1].growth() {
		return unclear
	}
	text := fmt.Sprintf("Every select call hands the kernel the whole list, so beside %s idle clients "+
		"an echo cost %.1f times the CPU.", report.Count(idle), runs[0].growth())
	if runs[0].whyFull != "" {
		text += fmt.Sprintf(" The list is a fixed set of bits, and was full at %s clients.", report.Count(runs[0].served))
	}
	if len(runs) > 1 {
		text += fmt.Sprintf(" With epoll the kernel keeps the list, and an echo cost %.1f times what it did alone.",
			runs[1].growth())
	}
	return finding{1, text}
}

func (d *demo) crowd(ctx context.Context, n int, sizes []int, most int) (crowded, error) {
	var run crowded
	s, err := d.step(ctx, n)
	if err != nil {
		return run, err
	}
	for _, idle := range sizes {
		if err := s.Grow(ctx, idle+1); err != nil {
			return run, err
		}
		var trips []time.Duration
		cpu, err := measure.CPU(s.PID, func() (err error) {
			trips, err = s.RoundTrips(ctx, d.second*3/4)
			return err
		})
		if err != nil {
			return run, err
		}
		run.trip = append(run.trip, measure.Median(trips))
		run.cpu = append(run.cpu, cpu/time.Duration(len(trips)))
	}
	if err = s.Grow(ctx, most); measure.IsFull(err) {
		run.whyFull, err = ", then says: "+measure.WhyFull(ctx, s.Server, err), nil
	}
	run.served = len(s.Clients)
	return run, err
}
