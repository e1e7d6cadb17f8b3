package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/report"
)

const manual = "docs/benchmarks.md"

// rewrite replaces a marked section of a page, if -publish was given.
func (b *bench) rewrite(page, section, content string) error {
	if !b.publish {
		return nil
	}
	return report.Publish(filepath.Join(b.root, page), section, content)
}

// A source is the row of a case that a chart's panel, or the README, shows.
type source struct{ title, benchCase, row string }

func allRun(sources []source, done map[string]*results) bool {
	return !slices.ContainsFunc(sources, func(s source) bool { return done[s.benchCase] == nil })
}

var headlines = []source{
	{"CPU per request, pipeline 64 (ns)", "p64", meanCPU},
	{"CPU per request, unpipelined (ns)", "p1", meanCPU},
	{"Memory per idle connection (bytes)", "idle", perClient},
	{"Memory per small key (bytes)", "keys", perKey},
	{"How late a 20 ms `BLPOP` timeout is, with each server otherwise idle (ms)", "blpop", lateness},
}

// writeHeadlines rewrites the README's table, if its cases were all run.
func (b *bench) writeHeadlines(done map[string]*results) error {
	if !allRun(headlines, done) {
		return nil
	}
	table := report.Table{{""}}
	for _, s := range headlines {
		table = append(table, []string{s.title})
	}
	for _, p := range b.servers {
		if p.minimal {
			continue
		}
		table[0] = append(table[0], p.fullName())
		for i, s := range headlines {
			table[i+1] = append(table[i+1], report.Number(done[s.benchCase].median(s.row, p.name)))
		}
	}
	return b.rewrite("README.md", "headlines", table.Markdown())
}

var charts = []struct {
	file, title, unit string
	sources           []source
}{
	{"bench-cpu.svg", "Server CPU per request", "Nanoseconds for SET and GET, from 50 clients (shorter is better)", []source{
		{"pipeline 64", "p64", meanCPU}, {"pipeline 16", "p16", meanCPU}, {"unpipelined", "p1", meanCPU},
	}},
	{"bench-memory.svg", "Memory and timers", "Shorter is better", []source{
		{"bytes per idle client", "idle", perClient}, {"bytes per key", "keys", perKey},
		{"20 ms timeout when idle, ms late", "blpop", lateness},
	}},
}

// drawCharts draws each chart whose cases were all run.
func (b *bench) drawCharts(done map[string]*results) error {
	folder := "docs/_out"
	if b.publish {
		folder = "docs/img"
	}
	for _, c := range charts {
		if !allRun(c.sources, done) {
			continue
		}
		band := report.Band{Title: c.unit}
		for _, s := range c.sources {
			band.Panels = append(band.Panels, b.panel(s, done[s.benchCase]))
		}
		chart := report.Chart{
			Title: c.title, Bands: []report.Band{band},
			Caption: "Each panel has its own scale. Redis and Valkey do more for each command than the others.\n" +
				"make bench, on " + measure.Machine(),
		}
		for _, p := range b.servers {
			chart.Rows = append(chart.Rows, report.Row{Name: p.fullName(), Outside: p.name != ours})
		}
		if err := course.WriteFile(filepath.Join(b.root, folder, c.file), []byte(chart.SVG())); err == nil {
			fmt.Fprintf(b.out, "Chart: %s/%s\n", folder, c.file)
		} else if b.publish {
			return err
		} else {
			fmt.Fprintf(b.out, "The chart was not saved: %v\n", err)
		}
	}
	return nil
}

func (b *bench) panel(s source, r *results) report.Panel {
	panel := report.Panel{Title: s.title}
	for _, p := range b.servers {
		median := r.median(s.row, p.name)
		bar := report.Bar{Value: median, Label: report.Number(median)}
		if !r.has(p.name) {
			bar = report.Bar{Missing: true, Label: "does not apply"}
		}
		panel.Bars = append(panel.Bars, bar)
	}
	return panel
}
