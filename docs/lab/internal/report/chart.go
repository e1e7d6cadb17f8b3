package report

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/mitchellh/go-wordwrap"
)

// A Chart is bands of small bar charts that all have the same rows.
type Chart struct {
	Title   string
	Caption string
	Rows    []Row
	Bands   []Band
}

// A Row is one of the things compared.
type Row struct {
	Name    string
	Outside bool // not the course's own, so drawn in grey
}

// A Band is panels under one title.
type Band struct {
	Title  string
	Panels []Panel
}

// A Panel is one measure, with a bar for each row. Bars start at zero.
type Panel struct {
	Title string
	Bars  []Bar
	Full  float64 // the value that fills the panel; zero means the largest
}

// A Bar is one figure. If Missing, its label says why there is none.
type Bar struct {
	Value   float64
	Label   string
	Missing bool
}

// A chart is drawn as narrow as a phone, and a wider screen enlarges it.
const (
	chartWidth  = 400
	enlargement = 1.25
	margin      = 12
	nameWidth   = 114
	labelRoom   = 70 // after the longest bar
	rowHeight   = 20
)

// An image cannot see the colours of its page, but is told if they are dark.
const frame = `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %d %.0f" role="img">
<title>%s</title>
<style>
svg{--bg:#fcfaf5;--stripe:#f1ede2;--ink:#24292f;--dim:#5c636b;--ours:#1a5fa8;--other:#8b929a;--warn:#b3311d}
@media(prefers-color-scheme:dark){svg{--bg:#1b1f24;--stripe:#272c33;--ink:#e8ebee;--dim:#a6aeb7;--ours:#86bdf7;--other:#7d8690;--warn:#ff9d8c}}
text{font:14px system-ui,"Segoe UI",Helvetica,Arial,sans-serif;fill:var(--ink)}
.title{font-size:18px}.title,.band{font-weight:600}.dim{fill:var(--dim)}.warn{fill:var(--warn);font-style:italic}
.stripe{fill:var(--stripe)}.ours{fill:var(--ours)}.other{fill:var(--other)}path{stroke:var(--bg);stroke-width:4}
</style>
<rect width="%[3]d" height="%.0[4]f" rx="8" style="fill:var(--bg)"/>
%[6]s</svg>
`

// A canvas is drawn from the top down, and y is how far it has got.
type canvas struct {
	strings.Builder
	y float64
}

func (c *canvas) text(x, y float64, class, text string) {
	fmt.Fprintf(c, `<text x="%.0f" y="%.0f" class="%s">%s</text>`+"\n", x, y, class, html.EscapeString(text))
}

func (c *canvas) rect(x, y, width, height float64, class string) {
	fmt.Fprintf(c, `<rect x="%.0f" y="%.0f" width="%.1f" height="%.0f" class="%s"/>`+"\n", x, y, width, height, class)
}

func (c *canvas) paragraph(class string, columns uint, text string) {
	c.y += 10
	for line := range strings.SplitSeq(wordwrap.WrapString(text, columns), "\n") {
		c.y += rowHeight
		c.text(margin, c.y, class, line)
	}
}

// SVG draws the chart.
func (chart Chart) SVG() string {
	var c canvas
	c.paragraph("title", 35, chart.Title)
	for _, band := range chart.Bands {
		c.paragraph("band", 44, band.Title)
		abreast := 2 - len(band.Panels)%2 // pairs, unless that would leave a gap
		for panels := range slices.Chunk(band.Panels, abreast) {
			c.panels(panels, chart.Rows)
		}
	}
	c.paragraph("dim", 48, chart.Caption)
	height := c.y + 14
	return fmt.Sprintf(frame, chartWidth*enlargement, height*enlargement, chartWidth, height,
		html.EscapeString(chart.Title), c.String())
}

// panels draws the rows' names, and the panels beside them.
func (c *canvas) panels(panels []Panel, rows []Row) {
	c.y += 30
	for i, row := range rows {
		y := c.y + float64(i)*rowHeight
		if i%2 == 0 {
			c.rect(margin-6, y, chartWidth-2*margin+12, rowHeight, "stripe")
		}
		c.text(margin, y+15, "name", row.Name)
	}
	width := float64(chartWidth-2*margin-nameWidth) / float64(len(panels))
	for i, panel := range panels {
		c.panel(margin+nameWidth+float64(i)*width, width-labelRoom, panel, rows)
	}
	c.y += float64(len(rows)) * rowHeight
}

func (c *canvas) panel(x, room float64, panel Panel, rows []Row) {
	c.text(x, c.y-6, "dim", panel.Title)
	full := panel.Full
	if full == 0 {
		for _, bar := range panel.Bars {
			full = max(full, bar.Value)
		}
	}
	for i, bar := range panel.Bars {
		y := c.y + float64(i)*rowHeight
		if bar.Missing {
			c.text(x, y+15, "warn", bar.Label)
			continue
		}
		class, length := "ours", 1.0
		if rows[i].Outside {
			class = "other"
		}
		if bar.Value > 0 {
			length = max(length, room*min(bar.Value/full, 1))
		}
		c.rect(x, y+4, length, 12, class)
		if bar.Value > full { // a break in the bar says that it is off the scale
			fmt.Fprintf(c, `<path d="M%.0f %.0fl-6 14"/>`+"\n", x+room-10, y+3)
		}
		c.text(x+length+4, y+15, "label", bar.Label)
	}
}
