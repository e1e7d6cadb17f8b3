// Package report turns measurements into text, tables and charts.
package report

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/mitchellh/go-wordwrap"
)

// Width is the most columns that a tool prints.
const Width = 80

// Wrap folds text to fit [Width], with indent before every line.
func Wrap(indent, text string) string {
	folded := wordwrap.WrapString(text, uint(Width-2-len(indent)))
	return indent + strings.ReplaceAll(folded, "\n", "\n"+indent)
}

// Count writes n as in 10,000.
func Count(n int) string { return humanize.Comma(int64(n)) }

// Number writes x as in 0.25, 7.5, 42 or 1,234: no finer than runs agree.
func Number(x float64) string {
	switch size := math.Abs(x); {
	case size == 0 || size >= 99.95:
		return Count(int(math.Round(x)))
	case size >= 0.995:
		return strconv.FormatFloat(x, 'f', 1, 64)
	}
	return strconv.FormatFloat(x, 'f', 2, 64)
}

// Duration writes d as in 21.3 µs.
func Duration(d time.Duration) string {
	switch {
	case d.Abs() < time.Microsecond:
		return Count(int(d)) + " ns"
	case d.Abs() < time.Millisecond:
		return Number(float64(d)/1e3) + " µs"
	}
	return Number(float64(d)/1e6) + " ms"
}

// MiB writes a size in bytes as in 12.5 MiB.
func MiB(bytes float64) string { return Number(bytes/(1<<20)) + " MiB" }

// Percent writes p as in 0.1% or 100%.
func Percent(p float64) string {
	if p >= 9.95 {
		return Count(int(math.Round(p))) + "%"
	}
	return strconv.FormatFloat(p, 'f', 1, 64) + "%"
}
