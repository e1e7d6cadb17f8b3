package main

import (
	"html/template"
	"regexp"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// A listing is a block of code and its caption.
type listing struct {
	Kind  string // a CSS class
	Label string
	Files []link // where the code is from; for a diff, the old file and the new
	Lines []line
}

type line struct {
	Class  string
	Number int // 0 if lines are not numbered
	HTML   template.HTML
}

func span(class, text string) template.HTML {
	escaped := template.HTMLEscapeString(text)
	if class == "" {
		return template.HTML(escaped)
	}
	return template.HTML(`<span class="` + class + `">` + escaped + "</span>")
}

// highlight takes a language, or a file's extension or name.
func highlight(language, code string) ([]line, error) {
	lexer := lexers.Fallback
	if language != "" && lexers.Get(language) != nil {
		lexer = lexers.Get(language)
	}
	tokens, err := chroma.Coalesce(lexer).Tokenise(nil, code)
	if err != nil {
		return nil, err
	}
	var lines []line
	for _, tokens := range chroma.SplitTokensIntoLines(tokens.Tokens()) {
		var l line
		for _, token := range tokens {
			l.HTML += span(classOf(token.Type), strings.TrimSuffix(token.Value, "\n"))
		}
		lines = append(lines, l)
	}
	return lines, nil
}

// classOf keeps to five colours, which is as many as a reader can use.
func classOf(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Comment):
		return "comment"
	case t == chroma.KeywordType || t == chroma.KeywordConstant || t.InSubCategory(chroma.LiteralNumber):
		return "value"
	case t.InCategory(chroma.Keyword):
		return "keyword"
	case t.InSubCategory(chroma.LiteralString):
		return "string"
	case t == chroma.NameFunction:
		return "call"
	}
	return ""
}

// diffListing highlights a unified diff as the Go that it is.
func diffListing(diff string) (listing, error) {
	l := listing{Kind: "diff"}
	rows := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	if len(rows) > 2 && strings.HasPrefix(rows[0], "--- ") && strings.HasPrefix(rows[1], "+++ ") {
		for _, header := range rows[:2] {
			l.Files = append(l.Files, link{header[4:], "/" + header[4:]})
		}
		rows = rows[2:]
	}
	for i, row := range rows {
		mark, code := row[:min(1, len(row))], row[min(1, len(row)):]
		if mark == "@" {
			if i > 0 {
				l.Lines = append(l.Lines, line{Class: "gap"})
			}
			continue
		}
		// Line by line, as the old and new together are not a program.
		lines, err := highlight("go", code+"\n")
		if err != nil {
			return l, err
		}
		l.Lines = append(l.Lines, line{Class: map[string]string{"+": "added", "-": "removed"}[mark], HTML: lines[0].HTML})
	}
	return l, nil
}

var (
	prompted = regexp.MustCompile(`^(\$ |\S+:\d+\S*> )(.*)`)
	// In a trace, a call is followed by a gap and then what it means.
	explained = regexp.MustCompile(`^(.*\S)( {2,})([A-Z].*)`)
)

// consoleLines sets what the reader types apart from what is printed. A line
// typed at the shell is a command, and one typed at a program is input.
func consoleLines(transcript string) []line {
	var lines []line
	for text := range strings.SplitSeq(strings.TrimSuffix(transcript, "\n"), "\n") {
		l := line{HTML: span("", text)}
		if m := prompted.FindStringSubmatch(text); m != nil {
			l = line{Class: "input", HTML: span("prompt", m[1]) + span("typed", m[2])}
			if m[1] == "$ " {
				l.Class = "command"
			}
		} else if typed, ok := strings.CutSuffix(text, "⏎"); ok {
			l = line{Class: "input", HTML: span("typed", typed) + span("prompt", " ⏎")}
		} else if text == "^C" || text == "^D" {
			l.HTML = span("typed", text)
		} else if m := explained.FindStringSubmatch(text); m != nil && strings.Contains(transcript, "make trace") {
			l.HTML = span("", m[1]) + span("leader", m[2]) + span("meaning", m[3])
		}
		lines = append(lines, l)
	}
	return lines
}
