package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/report"
	"eventloop/docs/lab/internal/term"
)

type cell struct{ row, peer string }

// results are one case's figures: a sample in each cell for each round.
type results struct {
	benchCase
	peers   []peer
	rows    []string
	samples map[cell][]float64
	notes   []string
}

func (r *results) add(row, peer string, value float64) {
	if !slices.Contains(r.rows, row) {
		r.rows = append(r.rows, row)
	}
	r.samples[cell{row, peer}] = append(r.samples[cell{row, peer}], value)
}

func (r *results) has(peer string) bool { return len(r.samples[cell{r.rows[0], peer}]) > 0 }

func (r *results) median(row, peer string) float64 { return measure.Median(r.samples[cell{row, peer}]) }

// ratio is step 07's figure as a multiple of another's.
func (r *results) ratio(row, peer string) float64 { return r.median(row, ours) / r.median(row, peer) }

// isCost is false for the rows that say how long something took to happen.
func isCost(row string) bool { return row != worstPause && row != untilGone }

func times(x float64) string {
	if x >= 3 {
		return fmt.Sprintf("%.1fx", x)
	}
	return fmt.Sprintf("%.2fx", x)
}

func (r *results) table() report.Table {
	table := report.Table{{""}}
	for _, row := range r.rows {
		table = append(table, []string{row})
	}
	addColumn := func(head string, text func(row string) string) {
		table[0] = append(table[0], head)
		for i, row := range r.rows {
			table[i+1] = append(table[i+1], text(row))
		}
	}
	for _, p := range r.peers {
		addColumn(p.title, func(row string) string {
			samples := r.samples[cell{row, p.name}]
			if len(samples) == 1 {
				return report.Number(samples[0])
			}
			spread := fmt.Sprintf("±%.0f%%", 100*math.Abs(measure.Spread(samples)))
			return fmt.Sprintf("%s %4s", report.Number(measure.Median(samples)), spread)
		})
	}
	if r.wide && r.has(redis) {
		addColumn("07 to\nRedis", func(row string) string { return times(r.ratio(row, redis)) })
	}
	if r.grows {
		addColumn("07 to\na tenth", func(row string) string {
			if !isCost(row) {
				return ""
			}
			return times(r.ratio(row, tenth))
		})
	}
	return table
}

func (r *results) remarks() []string { return slices.Concat(r.notes, r.judge(r)) }

func (r *results) text() string {
	remarks := report.Wrap("", strings.Join(r.remarks(), "\n"))
	return term.Bold(r.name+": "+r.title) + "\n" + r.table().Text("") + remarks + "\n"
}

func (r *results) markdown() string {
	text := fmt.Sprintf("**%s** (`-run %s`)\n\n%s\n", r.title, r.name, r.table().Markdown())
	return text + "- " + strings.Join(r.remarks(), "\n- ") + "\n"
}
