package report

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestFiguresAreRounded(t *testing.T) {
	got := []string{
		Number(0.254), Number(7.54), Number(99.97), Number(-1234.5), Percent(0.04), Percent(99.7),
		Duration(174), Duration(21_340), Duration(2 * time.Second), MiB(3 << 19),
	}
	want := []string{"0.25", "7.5", "100", "-1,235", "0.0%", "100%", "174 ns", "21.3 µs", "2,000 ms", "1.5 MiB"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTableLinesUp(t *testing.T) {
	table := Table{{"", "round\ntrip", "n"}, {"a|*", "1 µs", "100"}}
	if diff := cmp.Diff("     round\n      trip    n\na|*   1 µs  100\n", table.Text("")); diff != "" {
		t.Error(diff)
	}
	want := "|  | round trip | n |\n|---|--:|--:|\n| a\\|\\* | 1 µs | 100 |\n"
	if diff := cmp.Diff(want, table.Markdown()); diff != "" {
		t.Error(diff)
	}
}

func TestChartKeepsTextAsTextAndBarsInProportion(t *testing.T) {
	const hostile = `<script>&"`
	bars := []Bar{{Value: 10, Label: hostile}, {Value: 5}, {Value: 1000}, {Missing: true, Label: "full"}}
	svg := Chart{
		Title: hostile, Rows: make([]Row, len(bars)), Bands: []Band{{Panels: []Panel{{Bars: bars, Full: 10}}}},
	}.SVG()
	var drawn struct {
		Text []string `xml:"text"`
		Rect []struct {
			Width float64 `xml:"width,attr"`
			Class string  `xml:"class,attr"`
		} `xml:"rect"`
	}
	if err := xml.Unmarshal([]byte(svg), &drawn); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(drawn.Text, hostile) || !slices.Contains(drawn.Text, "full") {
		t.Errorf("the labels are %q", drawn.Text)
	}
	var widths []float64
	for _, rect := range drawn.Rect {
		if rect.Class == "ours" {
			widths = append(widths, rect.Width)
		}
	}
	if diff := cmp.Diff([]float64{192, 96, 192}, widths); diff != "" || strings.Count(svg, "<path") != 1 {
		t.Errorf("want two whole bars and a broken one\n%s", diff)
	}
}

func TestPublishChangesOnlyItsOwnSection(t *testing.T) {
	path := filepath.Join(t.TempDir(), "page.md")
	const page = "intro\n<!-- measured: open -->\nprose\n<!-- measured: a -->\n\nold\n\n<!-- /measured -->\nend\n"
	if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
		t.Fatal(err)
	}
	for name, exists := range map[string]bool{"a": true, "open": false, "absent": false} {
		if err := Publish(path, name, "new\n"); (err == nil) != exists {
			t.Errorf("section %s: %v", name, err)
		}
	}
	got, err := os.ReadFile(path)
	if diff := cmp.Diff(strings.Replace(page, "old", "new", 1), string(got)); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
