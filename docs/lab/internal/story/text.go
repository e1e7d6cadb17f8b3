package story

import (
	"fmt"
	"strings"

	"eventloop/docs/kit/recording"
	"eventloop/docs/lab/internal/scene"
	"eventloop/docs/lab/internal/term"
)

// A line is an indent, a call, a gap and a sentence: 100 columns in all. In a
// narrow story, the sentence goes under the call.
const (
	indent      = "  "
	LineWidth   = 100
	narrowWidth = 80
	callWidth   = 48
)

// Text returns the story for a terminal: each act, and under it the calls that
// returned during that act.
func (s Story) Text(narrow bool) string {
	var out strings.Builder
	act, calls, handed := -1, 0, 0
	for _, f := range s.Frames {
		calls, handed = calls+f.Calls, handed+f.Handed
		if f.Act != act {
			act = f.Act
			fmt.Fprintln(&out, term.Bold(fmt.Sprintf("%d. %s", act+1, scene.Acts[act])))
		}
		if f.Mood != recording.Sleeping {
			f.write(&out, narrow)
		}
	}
	fmt.Fprintf(&out, "\nIn all: %s", recording.Plural(calls, "call"))
	if handed > 0 {
		fmt.Fprintf(&out, ", and %s handed to the kernel to watch", recording.Plural(handed, "descriptor"))
	}
	return out.String() + ".\n"
}

func (f Frame) write(out *strings.Builder, narrow bool) {
	paint := fmt.Sprint
	switch f.Mood {
	case recording.Waking, recording.Still:
		paint = term.Cyan
	case recording.Wasted:
		paint = term.Red
	case recording.Notified, recording.Ended:
		paint = term.Yellow
	}
	width := LineWidth
	if narrow {
		width = narrowWidth
	}
	lines := wrap(f.Call, width-len(indent))
	if f.Result != "" {
		if end := &lines[len(lines)-1]; len(*end+" = "+f.Result) <= callWidth {
			*end += " = " + f.Result
		} else {
			lines = append(lines, indent+"= "+f.Result)
		}
	}
	last := len(lines) - 1
	for _, line := range lines[:last] {
		fmt.Fprintln(out, indent+paint(line))
	}
	gap := strings.Repeat(" ", max(callWidth-len(lines[last]), 0)+2)
	if narrow {
		gap = "\n" + strings.Repeat(indent, 4)
	}
	fmt.Fprintln(out, indent+paint(lines[last])+gap+f.Sentence)
}

// wrap breaks text after commas, or failing that at spaces, so that no line is wider than width.
func wrap(text string, width int) []string {
	var lines []string
	for len(text) > width {
		cut := strings.LastIndex(text[:width], ", ") + 1
		if cut == 0 {
			cut = strings.LastIndex(text[:width], " ")
		}
		if cut <= len(indent) {
			break
		}
		lines, text = append(lines, text[:cut]), indent+text[cut+1:]
	}
	return append(lines, text)
}
