package report

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Table is rows of cells. The first row is the heading, whose cells may have
// several lines, and the first column holds names.
type Table [][]string

// Text lays the table out for a terminal, with indent before every line.
func (t Table) Text(indent string) string {
	rows := append(t.headingRows(), t[1:]...)
	widths := make([]int, len(t[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		cells := []string{fmt.Sprintf("%-*s", widths[0], row[0])}
		for i, cell := range row[1:] {
			cells = append(cells, fmt.Sprintf("%*s", widths[i+1], cell))
		}
		fmt.Fprintln(&text, strings.TrimRight(indent+strings.Join(cells, "  "), " "))
	}
	return text.String()
}

// headingRows splits the heading into lines, which are level at the bottom.
func (t Table) headingRows() [][]string {
	height := 0
	for _, cell := range t[0] {
		height = max(height, strings.Count(cell, "\n")+1)
	}
	rows := make([][]string, height)
	for i := range rows {
		rows[i] = make([]string, len(t[0]))
	}
	for column, cell := range t[0] {
		lines := strings.Split(cell, "\n")
		for i, line := range lines {
			rows[height-len(lines)+i][column] = line
		}
	}
	return rows
}

var inCell = strings.NewReplacer("\n", " ", "|", `\|`, "*", `\*`, "<", "&lt;")

// Markdown lays the table out for a page.
func (t Table) Markdown() string {
	var text strings.Builder
	for i, row := range t {
		for _, cell := range row {
			fmt.Fprintf(&text, "| %s ", inCell.Replace(cell))
		}
		text.WriteString("|\n")
		if i == 0 {
			fmt.Fprintf(&text, "|---%s|\n", strings.Repeat("|--:", len(row)-1))
		}
	}
	return text.String()
}

// Transposed returns the table with its rows as columns.
func (t Table) Transposed() Table {
	turned := make(Table, len(t[0]))
	for _, row := range t {
		for i, cell := range row {
			turned[i] = append(turned[i], cell)
		}
	}
	return turned
}
