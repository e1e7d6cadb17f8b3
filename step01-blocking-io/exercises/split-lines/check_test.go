//go:build exercise

package lines

import (
	"strings"
	"testing"

	"eventloop/docs/kit/check"
)

// expect feeds the reads through one buffer, as a server would.
func expect(t *testing.T, reads, want []string, wantErr error) {
	t.Helper()
	var (
		s   splitter
		got []string
		err error
	)
	buf := make([]byte, 4*maxLine)
	for _, read := range reads {
		var lines []string
		lines, err = s.feed(buf[:copy(buf, read)])
		got = append(got, lines...)
		copy(buf, strings.Repeat("#", len(buf)))
		if err != nil {
			break
		}
	}
	what := "from the reads " + check.Show(reads)
	check.Equal(t, what, err, wantErr)
	check.Equal(t, "the lines "+what, got, want)
}

func TestAnswer(t *testing.T) {
	check.Reading = "docs/01-blocking-io.md#the-idea-two-buffers"
	full := strings.Repeat("x", maxLine)
	for _, c := range []struct {
		fact        string
		reads, want []string
		err         error
	}{
		{"a whole line is returned", []string{"one\n"}, []string{"one"}, nil},
		{"one read can hold several lines", []string{"one\n\ntwo\n"}, []string{"one", "", "two"}, nil},
		{"an unfinished line is held back", []string{"one\ntw"}, []string{"one"}, nil},
		{"pieces survive the buffer's reuse", []string{"o", "ne\nt", "wo\n"}, []string{"one", "two"}, nil},
		{"only the ending is removed", []string{" a\rb \r\n"}, []string{" a\rb "}, nil},
		{"the limit is per line", []string{full, "\n" + full + "\n"}, []string{full, full}, nil},
		{"a long line is refused", []string{"one\n" + full + "x\n"}, []string{"one"}, errTooLong},
		{"a long line is refused before it ends", []string{full, "x"}, nil, errTooLong},
	} {
		check.That(t, c.fact, func(t *testing.T) {
			t.Helper()
			expect(t, c.reads, c.want, c.err)
		})
	}
	check.That(t, "it makes no difference where the stream is cut", func(t *testing.T) {
		t.Helper()
		const stream = "one\r\n\r\ncafé\nrest"
		for cut := 1; cut < len(stream); cut++ {
			expect(t, []string{stream[:cut], stream[cut:]}, []string{"one", "", "café"}, nil)
		}
	})
}
