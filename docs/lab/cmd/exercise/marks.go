package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/verdict"
)

// A markRow is one hand-in's marks. docs/grading.md describes the fields.
type markRow struct {
	Name    string      `json:"name"`
	Folder  string      `json:"folder"`
	Total   int         `json:"total"`
	Imports *borrowed   `json:"imports,omitempty"` // unknown for another language
	Notes   []string    `json:"notes,omitempty"`
	Stages  []stageMark `json:"stages"`
}

type stageMark struct {
	Stage   int      `json:"stage"`
	Mark    int      `json:"mark"`
	Result  string   `json:"result"`
	Failed  string   `json:"failed,omitempty"`
	Output  []string `json:"output,omitempty"`
	Skipped []string `json:"skipped,omitempty"`
}

func (marked *markRow) note(text string) {
	if !slices.Contains(marked.Notes, text) {
		marked.Notes = append(marked.Notes, text)
	}
}

func (marked *markRow) add(r *result) {
	m := stageMark{Stage: len(marked.Stages) + 1, Result: string(r.Status), Skipped: r.Reasons}
	switch r.Status {
	case verdict.Passes:
		m.Mark = 1
	case verdict.Fails:
		m.Result, m.Failed, m.Output = "fails", r.FailedFact(), r.Output
		if m.Stage == 1 && strings.Contains(strings.Join(r.Output, "\n"), "it ended early") {
			marked.note("does not start")
		}
	case verdict.Broken:
		if m.Stage == 1 {
			m.Output = r.Output
		}
		marked.note(string(verdict.Broken))
	}
	if r.onModel {
		marked.note("ran on the model kernel")
	}
	if len(r.Reasons) > 0 {
		marked.note("some checks were skipped")
	}
	marked.Total += m.Mark
	marked.Stages = append(marked.Stages, m)
}

type markSheet struct {
	file   string // less .csv or .json
	stages int
	rows   []markRow
}

func (s markSheet) write() error {
	text, err := json.MarshalIndent(s.rows, "", "  ")
	return errors.Join(err, course.WriteFile(s.file+".json", append(text, '\n')), course.WriteFile(s.file+".csv", []byte(s.csv())))
}

// csv begins with a byte order mark, without which Excel does not read UTF-8.
func (s markSheet) csv() string {
	var table strings.Builder
	table.WriteString("\uFEFFname,total")
	for n := range s.stages {
		fmt.Fprint(&table, ",stage ", n+1)
	}
	table.WriteString(",imports net,imports course,notes\r\n")
	answer := map[bool]string{true: "yes", false: "no"}
	for _, r := range s.rows {
		fmt.Fprintf(&table, "%s,%d", textCell(r.Name), r.Total)
		for _, m := range r.Stages {
			fmt.Fprintf(&table, ",%d", m.Mark)
		}
		borrows := ","
		if r.Imports != nil {
			borrows = answer[len(r.Imports.Net) > 0] + "," + answer[len(r.Imports.Course) > 0]
		}
		fmt.Fprintf(&table, ",%s,%s\r\n", borrows, textCell(strings.Join(r.Notes, "; ")))
	}
	return table.String()
}

// notText matches what a spreadsheet would take for a formula, a number, a date or a truth value.
var notText = regexp.MustCompile(`(?i)^(\PL|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ./-]*\d+$)`)

// textCell always quotes, which encoding/csv cannot be told to do: in some
// countries a spreadsheet splits cells at a semicolon too.
func textCell(text string) string {
	if notText.MatchString(text) {
		text = "'" + text
	}
	return `"` + strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), `"`, `""`) + `"`
}
