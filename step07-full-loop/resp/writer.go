package resp

import "strconv"

// An Error is the text of an error reply. Its first word is a code, such as ERR.
type Error string

func (e Error) Error() string { return string(e) }

// Errors that many commands share.
const (
	ErrSyntax     Error = "ERR syntax error"
	ErrNotInteger Error = "ERR value is not an integer or out of range"
)

// maxHeader is the longest line that holds a type byte and a number.
const maxHeader = len(":-9223372036854775808\r\n")

// A Writer queues replies in its Buffer until they can be sent. The zero value
// speaks RESP2 and has no limit.
type Writer struct {
	Buffer

	// Limit, unless zero, is the most bytes that may be queued. See Overflowed.
	Limit int
	// RESP3 selects the newer protocol, which has its own nulls, maps and pushes.
	RESP3 bool

	overflowed bool
}

// Overflowed reports whether a reply would have passed the Limit. From then on
// the Writer adds nothing, so a command can run to its end without checking, and
// the connection is fit only to be closed.
func (w *Writer) Overflowed() bool { return w.overflowed }

// OK writes the usual reply to a command that has nothing to report.
func (w *Writer) OK() { w.literal("+OK\r\n") }

// Status writes a short line of text, such as PONG.
func (w *Writer) Status(text string) { w.line('+', text) }

// Error writes an error reply.
func (w *Writer) Error(err Error) { w.line('-', string(err)) }

// Int writes an integer.
func (w *Writer) Int(n int64) { w.header(':', n) }

// Bool writes 1 or 0, which is how Redis's commands say yes and no.
func (w *Writer) Bool(yes bool) { w.either(yes, ":1\r\n", ":0\r\n") }

// Bulk writes a string that may hold any bytes.
func (w *Writer) Bulk(value []byte) { writeBulk(w, '$', value) }

// BulkShared is Bulk for a value that will never change if it is [Large]. Then it
// is not copied, and any number of replies can share it.
func (w *Writer) BulkShared(value []byte) {
	if len(value) < Large {
		w.Bulk(value)
	} else if w.Fits(2*maxHeader + len(value)) {
		w.header('$', int64(len(value)))
		w.Share(value)
		w.literal("\r\n")
	}
}

// BulkString is Bulk for a Go string.
func (w *Writer) BulkString(value string) { writeBulk(w, '$', value) }

// Text writes lines that are meant to be shown to a person as they are.
func (w *Writer) Text(text string) {
	if w.RESP3 {
		writeBulk(w, '=', "txt:"+text)
	} else {
		w.BulkString(text)
	}
}

// Null writes the absence of a string.
func (w *Writer) Null() { w.either(w.RESP3, "_\r\n", "$-1\r\n") }

// NullArray writes the absence of an array.
func (w *Writer) NullArray() { w.either(w.RESP3, "_\r\n", "*-1\r\n") }

// Array starts an array. The next n replies are its elements.
func (w *Writer) Array(n int) { w.header('*', int64(n)) }

// Map starts a map of n pairs, which in RESP2 is an array of twice that length.
func (w *Writer) Map(n int) {
	if w.RESP3 {
		w.header('%', int64(n))
	} else {
		w.Array(2 * n)
	}
}

// Push starts an array that answers no request, such as a published message.
func (w *Writer) Push(n int) {
	if w.RESP3 {
		w.header('>', int64(n))
	} else {
		w.Array(n)
	}
}

// Take moves the replies in other to the back of w.
func (w *Writer) Take(other *Writer) {
	if w.Fits(other.Len()) {
		w.seal()
		w.full, w.fullSize = append(w.full, other.full...), w.fullSize+other.fullSize
		w.shared += other.shared
		w.Append(other.last.data)
	}
	other.Reset()
}

// Reset empties the Writer, which is then no longer overflowed.
func (w *Writer) Reset() {
	w.Buffer.Reset()
	w.overflowed = false
}

// Fits reports whether n more bytes are within the limit. If not, it overflows.
func (w *Writer) Fits(n int) bool {
	if w.Limit > 0 && w.Len()+n > w.Limit {
		w.overflowed = true
	}
	return !w.overflowed
}

// Reserve makes room in one block for n more bytes, if it Fits them.
func (w *Writer) Reserve(n int) bool {
	if w.Fits(n) {
		w.reserve(n)
	}
	return !w.overflowed
}

func (w *Writer) literal(frame string) {
	if w.Reserve(len(frame)) {
		w.last.data = append(w.last.data, frame...)
	}
}

func (w *Writer) either(first bool, a, b string) {
	if first {
		w.literal(a)
	} else {
		w.literal(b)
	}
}

// line writes text that has no length in front. The text may quote a client, and
// a line break in it would forge a second reply, so breaks become spaces.
func (w *Writer) line(kind byte, text string) {
	if !w.Reserve(1 + len(text) + 2) {
		return
	}
	out := append(w.last.data, kind)
	for _, char := range []byte(text) {
		if char == '\r' || char == '\n' {
			char = ' '
		}
		out = append(out, char)
	}
	w.last.data = append(out, '\r', '\n')
}

func (w *Writer) header(kind byte, n int64) {
	if w.Reserve(maxHeader) {
		w.last.data = appendHeader(w.last.data, kind, n)
	}
}

func writeBulk[T string | []byte](w *Writer, kind byte, value T) {
	if w.Reserve(maxHeader + len(value) + 2) {
		out := appendHeader(w.last.data, kind, int64(len(value)))
		w.last.data = append(append(out, value...), '\r', '\n')
	}
}

func appendHeader(out []byte, kind byte, n int64) []byte {
	if 0 <= n && n <= 9 {
		return append(out, kind, '0'+byte(n), '\r', '\n')
	}
	return append(strconv.AppendInt(append(out, kind), n, 10), '\r', '\n')
}
