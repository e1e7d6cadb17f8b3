package report

import (
	"fmt"
	"html"
	"strings"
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

// A Band is panels side by side.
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

const (
	chartWidth = 880
	margin     = 24
	nameWidth  = 120
	labelRoom  = 72 // after the longest bar
	rowHeight  = 21

	ink, faint, stripe  = "#1f2328", "#59636e", "#f3f5f7"
	blue, grey, warning = "#1f6fd0", "#8c959f", "#b3410e"
)

type canvas struct{ strings.Builder }

func (c *canvas) text(x, y float64, size int, colour, style, text string) {
	fmt.Fprintf(c, `<text x="%.0f" y="%.0f" font-size="%d" fill="%s"%s>%s</text>`+"\n",
		x, y, size, colour, style, html.EscapeString(text))
}

func (c *canvas) rect(x, y, width, height float64, colour string) {
	fmt.Fprintf(c, `<rect x="%.0f" y="%.0f" width="%.1f" height="%.0f" fill="%s"/>`+"\n",
		x, y, width, height, colour)
}

const bold, italic = ` font-weight="600"`, ` font-style="italic"`

// SVG draws the chart. It paints its own background, because an image cannot
// know the colour of the page that shows it.
func (chart Chart) SVG() string {
	var c canvas
	y := 38.0
	c.text(margin, y, 20, ink, bold, chart.Title)
	for _, band := range chart.Bands {
		y = c.band(y+34, band, chart.Rows)
	}
	y += 8
	for line := range strings.SplitSeq(chart.Caption, "\n") {
		y += 18
		c.text(margin, y, 12, faint, "", line)
	}
	const frame = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d"
 role="img" font-family="system-ui, 'Segoe UI', Helvetica, Arial, sans-serif">
<title>%[3]s</title>
<rect x="0.5" y="0.5" width="%[4]d" height="%[5]d" rx="8" fill="#ffffff" stroke="#d1d9e0"/>
%[6]s</svg>
`
	height := int(y) + 18
	return fmt.Sprintf(frame, chartWidth, height, html.EscapeString(chart.Title), chartWidth-1, height-1, c.String())
}

// band draws from y downwards, and returns where it ended.
func (c *canvas) band(y float64, band Band, rows []Row) float64 {
	c.text(margin, y, 15, ink, bold, band.Title)
	top := y + 30
	for i, row := range rows {
		y := top + float64(i)*rowHeight
		if i%2 == 0 {
			c.rect(margin-6, y, chartWidth-2*margin+12, rowHeight, stripe)
		}
		c.text(margin, y+15, 13, ink, "", row.Name)
	}
	width := float64(chartWidth-2*margin-nameWidth) / float64(len(band.Panels))
	for i, panel := range band.Panels {
		c.panel(margin+nameWidth+float64(i)*width, top, width-labelRoom, panel, rows)
	}
	return top + float64(len(rows))*rowHeight
}

func (c *canvas) panel(x, top, room float64, panel Panel, rows []Row) {
	c.text(x, top-8, 13, faint, bold, panel.Title)
	full := panel.Full
	if full == 0 {
		for _, bar := range panel.Bars {
			full = max(full, bar.Value)
		}
	}
	for i, bar := range panel.Bars {
		y := top + float64(i)*rowHeight
		if bar.Missing {
			c.text(x, y+15, 12, warning, italic, bar.Label)
			continue
		}
		colour, length := blue, 1.0
		if rows[i].Outside {
			colour = grey
		}
		if bar.Value > 0 {
			length = max(length, room*min(bar.Value/full, 1))
		}
		c.rect(x, y+4, length, 13, colour)
		if bar.Value > full { // a break in the bar says that it is off the scale
			fmt.Fprintf(c, `<path d="M%.0f %.0fl-6 15" stroke="#ffffff" stroke-width="4"/>`+"\n", x+room-10, y+3)
		}
		c.text(x+length+5, y+15, 12, ink, "", bar.Label)
	}
}
