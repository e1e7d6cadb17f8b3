package main

import (
	"fmt"
	"math"
	"slices"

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
	note    string
}

func (r *results) add(row, peer string, value float64) {
	if !slices.Contains(r.rows, row) {
		r.rows = append(r.rows, row)
	}
	r.samples[cell{row, peer}] = append(r.samples[cell{row, peer}], value)
}

func (r *results) has(peer string) bool { return len(r.samples[cell{r.rows[0], peer}]) > 0 }

func (r *results) median(row, peer string) float64 { return measure.Median(r.samples[cell{row, peer}]) }

func (r *results) figure(row, peer string) string {
	samples, median := r.samples[cell{row, peer}], report.Number(r.median(row, peer))
	if len(samples) == 1 {
		return median
	}
	return fmt.Sprintf("%s %4s", median, fmt.Sprintf("±%.0f%%", 100*math.Abs(measure.Spread(samples))))
}

// table has a column for each server. A heavy case's figures have different
// units, so its table has a column for each of those.
func (r *results) table() report.Table {
	table := report.Table{{""}}
	for _, p := range r.peers {
		table[0] = append(table[0], p.title)
	}
	for _, row := range r.rows {
		line := []string{row}
		for _, p := range r.peers {
			line = append(line, r.figure(row, p.name))
		}
		table = append(table, line)
	}
	if r.in(heavyCases) {
		return table.Transposed()
	}
	if r.in(wideCases) && r.has(redis) {
		table[0] = append(table[0], "step 07\n÷ Redis")
		for i, row := range r.rows {
			table[i+1] = append(table[i+1], fmt.Sprintf("%.2f", r.median(row, ours)/r.median(row, redis)))
		}
	}
	return table
}

func (r *results) text() string {
	return term.Bold(r.name+": "+r.title) + "\n" + r.table().Text("") + r.note
}

func (r *results) markdown() string {
	return fmt.Sprintf("**%s** (`-run %s`)\n\n%s", r.title, r.name, r.table().Markdown())
}
