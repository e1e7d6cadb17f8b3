package main

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/report"
)

// results are the medians: one column for each measure, one bar for each row.
type results struct {
	plan
	rows            []report.Row
	resources, trip []report.Panel
	notes           []string
	spread          float64 // of a typical round-trip figure, between rounds
}

func column(samples []sample, pick func(sample) float64) []float64 {
	var values []float64
	for _, s := range samples {
		values = append(values, pick(s))
	}
	return values
}

func (p plan) summarise(servers []*server) results {
	r := results{plan: p, resources: []report.Panel{
		{Title: "clients\nat once"}, {Title: "idle\nCPU"}, {Title: "threads"}, {Title: "RAM\nMiB"},
	}}
	for _, idle := range p.idle {
		r.trip = append(r.trip, report.Panel{Title: report.Count(idle)})
	}
	var spreads []float64
	for _, s := range servers {
		r.rows = append(r.rows, report.Row{Name: s.name, Outside: s.name == netName})
		worst := s.samples[0]
		for _, sample := range s.samples {
			if sample.served < worst.served {
				worst = sample
			}
		}
		r.addResources(s.samples, worst)
		for i := range r.trip {
			bar := report.Bar{Missing: true, Label: obstacle(worst.full)}
			if i < len(worst.trips) {
				micros := column(s.samples, func(s sample) float64 { return float64(s.trips[i]) / 1e3 })
				bar = figure(micros, report.Number)
				spreads = append(spreads, measure.Spread(micros))
			}
			r.trip[i].Bars = append(r.trip[i].Bars, bar)
		}
		if worst.full != nil {
			r.notes = append(r.notes,
				fmt.Sprintf("%s stops at %s: %s.", s.name, report.Count(worst.served), worst.whyFull))
		}
	}
	if p.room <= p.most() {
		r.notes = append(r.notes, fmt.Sprintf("ulimit -n leaves room for only %s clients.", report.Count(p.room)))
	}
	if runtime.GOOS != "linux" {
		r.notes = append(r.notes, "04 epoll is left out: it needs Linux, which the dev container has.")
	}
	r.spread = measure.Median(spreads)
	return r
}

func figure(values []float64, format func(float64) string) report.Bar {
	median := measure.Median(values)
	return report.Bar{Value: median, Label: format(median)}
}

func (r *results) addResources(samples []sample, worst sample) {
	served := report.Bar{Value: float64(worst.served), Label: report.Count(worst.served)}
	if worst.full == nil { // we ran out before it did
		served.Label = report.Count(min(worst.served, r.most())) + "+"
	}
	whole := func(x float64) string { return report.Count(int(x)) }
	for i, bar := range []report.Bar{
		served,
		figure(column(samples, func(s sample) float64 { return s.idleCPU }), report.Percent),
		figure(column(samples, func(s sample) float64 { return float64(s.threads) }), whole),
		figure(column(samples, func(s sample) float64 { return s.memory / (1 << 20) }), report.Number),
	} {
		if i > 0 && worst.threads == 0 && obstacle(worst.full) == "fails" {
			bar = report.Bar{Missing: true, Label: "fails"}
		}
		r.resources[i].Bars = append(r.resources[i].Bars, bar)
	}
}

func obstacle(full error) string {
	switch {
	case full == nil:
		return "ulimit"
	case errors.Is(full, measure.ErrKeptWaiting):
		return "waits"
	case errors.Is(full, measure.ErrTurnedAway):
		return "full"
	}
	return "fails"
}

// table heads each round-trip column with the format tripHead.
func (r results) table(tripHead string) report.Table {
	table := report.Table{{""}}
	for _, row := range r.rows {
		table = append(table, []string{row.Name})
	}
	add := func(head string, panel report.Panel) {
		table[0] = append(table[0], head)
		for i, bar := range panel.Bars {
			table[i+1] = append(table[i+1], bar.Label)
		}
	}
	for _, panel := range r.resources {
		add(panel.Title, panel)
	}
	for _, panel := range r.trip {
		add(fmt.Sprintf(tripHead, panel.Title), panel)
	}
	return table
}

func (r results) method() string {
	text := fmt.Sprintf("CPU, threads and memory are with %s idle clients, or as many as fit.\n",
		report.Count(r.resting()))
	if r.rounds == 1 {
		return text + "One round only."
	}
	return text + fmt.Sprintf("Medians of %d rounds, between which a round trip typically varied by ±%.0f%%.",
		r.rounds, 100*r.spread)
}

func (r results) text() string {
	head, body, _ := strings.Cut(r.table("%s").Text(""), "\n")
	return fmt.Sprintf("%s  round trip, µs, beside N idle\n%s\n%s\n\n%s\n",
		head, body, report.Wrap("", strings.Join(r.notes, "\n")), r.method())
}

func (r results) markdown() string {
	return fmt.Sprintf("%s\n- %s\n\n%s\nMeasured on: %s.\n",
		r.table("µs beside %s").Markdown(), strings.Join(r.notes, "\n- "), r.method(), measure.Machine())
}

func (r results) chart() report.Chart {
	resources := report.Band{Title: fmt.Sprintf(
		"How many clients it can hold, and what %s idle ones cost", report.Count(r.resting()))}
	for i, title := range []string{"clients at once", "CPU, % of a core", "threads", "memory, MiB"} {
		resources.Panels = append(resources.Panels, report.Panel{Title: title, Bars: r.resources[i].Bars})
	}

	// One scale for all round trips, which the busy poll would flatten if it
	// were allowed to set it.
	var all []float64
	for _, panel := range r.trip {
		for _, bar := range panel.Bars {
			if !bar.Missing {
				all = append(all, bar.Value)
			}
		}
	}
	trips := report.Band{Title: "One client's round trip in µs, beside idle clients (shorter is better)"}
	for _, panel := range r.trip[1:] {
		panel.Title, panel.Full = panel.Title+" idle", 5*measure.Median(all)
		trips.Panels = append(trips.Panels, panel)
	}
	return report.Chart{
		Title: "Seven ways to wait, and Go's own",
		Caption: "waits: the second client gets no answer.  full: it turns clients away.  " +
			"A broken bar is off the scale.\nmake compare, on " + measure.Machine(),
		Rows:  r.rows,
		Bands: []report.Band{resources, trips},
	}
}
