// Package term is how the lab's tools talk to a terminal.
package term

import (
	"fmt"
	"os"

	"github.com/fatih/color"
	"golang.org/x/term"
)

// These format like [fmt.Sprint], in colour unless NO_COLOR is set or
// standard output is not a terminal.
var (
	Bold   = color.New(color.Bold).SprintFunc()
	Dim    = color.New(color.Faint).SprintFunc()
	Red    = color.New(color.FgRed).SprintFunc()
	Green  = color.New(color.FgGreen).SprintFunc()
	Yellow = color.New(color.FgYellow).SprintFunc()
	Cyan   = color.New(color.FgCyan).SprintFunc()
)

// IsTerminal reports whether f is a terminal, and not a pipe or a file.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Narrower reports whether standard output is a terminal of fewer columns than this.
func Narrower(columns int) bool {
	width, _, err := term.GetSize(int(os.Stdout.Fd()))
	return err == nil && width > 0 && width < columns
}

// Progress replaces the progress line, which only a terminal sees. Call
// [ClearProgress] before printing anything else.
func Progress(format string, args ...any) {
	width, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil {
		return
	}
	// A line that wrapped could not be erased.
	fmt.Fprintf(os.Stderr, "\r\x1b[K%.*s", max(width-1, 0), fmt.Sprintf(format, args...))
}

// ClearProgress erases the progress line.
func ClearProgress() { Progress("") }
