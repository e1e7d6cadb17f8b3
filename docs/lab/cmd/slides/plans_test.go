package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// timedRow matches a plan's row: its start, its title, and its last four columns, which are minutes.
var timedRow = regexp.MustCompile(`(?m)^\| (\d+:\d\d) \| ([^|\n]*) \|.*\|([^|\n]*)\|([^|\n]*)\|([^|\n]*)\|([^|\n]*)\|\r?$`)

func TestThePlansMinutesAddUp(t *testing.T) {
	text, err := os.ReadFile("../../../workshop/plans.md")
	if err != nil {
		t.Fatal(err)
	}
	var sums [4]int
	plans := 0
	for _, row := range timedRow.FindAllStringSubmatch(string(text), -1) {
		start, title, elapsed := row[1], row[2], sums[0]+sums[1]+sums[2]+sums[3]
		if want := fmt.Sprintf("%d:%02d", elapsed/60, elapsed%60); start != want {
			t.Fatalf("%s starts at %s, but the rows above end at %s", title, start, want)
		}
		var minutes [4]int
		for i, cell := range row[3:] {
			minutes[i], _ = strconv.Atoi(strings.Trim(cell, " *")) // an empty cell is 0
		}
		if !strings.HasSuffix(title, " minutes**") {
			for i := range sums {
				sums[i] += minutes[i]
			}
			continue
		}
		if minutes != sums || title != fmt.Sprintf("**%d minutes**", elapsed) {
			t.Errorf("%s has the totals %v, but its rows make %v, or %d in all", title, minutes, sums, elapsed)
		}
		sums, plans = [4]int{}, plans+1
	}
	if plans != 3 {
		t.Errorf("found %d plans, not 3", plans)
	}
}
