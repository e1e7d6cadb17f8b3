package resp

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Limits small enough for the fuzzer to reach.
const (
	testMaxInline = 40
	testMaxBulk   = 100
)

type outcome struct {
	Requests [][]string
	Err      error
}

// feed parses a stream that arrives in pieces, moving it each time as a growing
// buffer would.
func feed(pieces ...[]byte) outcome { return feedTo(NewParser(testMaxInline, testMaxBulk), pieces...) }

func feedTo(parser *Parser, pieces ...[]byte) (got outcome) {
	var at Progress
	var buf []byte
	for _, piece := range pieces {
		old := buf
		buf = append(bytes.Clone(old), piece...)
		clear(old)
		for {
			args, size, err := parser.Parse(buf, &at)
			if got.Err = err; err != nil {
				return got
			} else if size == 0 {
				break
			}
			if len(args) > 0 {
				got.Requests = append(got.Requests, toStrings(args))
			}
			buf = buf[size:]
		}
	}
	return got
}

func toStrings(args [][]byte) (texts []string) {
	for _, arg := range args {
		texts = append(texts, string(arg))
	}
	return texts
}

func one(args ...string) outcome { return outcome{Requests: [][]string{args}} }

var streams = map[string]outcome{
	"*2\r\n$3\r\nGET\r\n$1\r\nk\r\n":         one("GET", "k"),
	"*2\r\n$0\r\n\r\n$4\r\n\r\n\x00*\r\n":    one("", "\r\n\x00*"),
	"*0\r\n*-1\r\n\r\n \n*1\r\n$1\r\na\r\n":  one("a"),
	"set Greeting \"hello there\"\n":         one("set", "Greeting", "hello there"),
	"\t a  b\t\r\n":                          one("a", "b"),
	`"\x41\x4g\n\"" '\'\n' x"y z" ""` + "\n": one("Ax4g\n\"", `'\n`, "xy z", ""),
	strings.Repeat("x", 40) + "\r\n":         one(strings.Repeat("x", 40)),

	"PING":                    {},
	"*2147483647\r\n$100\r\n": {},

	"a\n*x\r\n":                    {[][]string{{"a"}}, errArrayLength},
	"*2147483648\r\n":              {Err: errArrayLength},
	"*01\r\n":                      {Err: errArrayLength},
	"*-0\r\n":                      {Err: errArrayLength},
	"*1\n":                         {Err: errArrayLength},
	"*" + strings.Repeat("9", 30):  {Err: errArrayLength},
	"*1\r\n$-5\r\n":                {Err: errBulkLength},
	"*1\r\n$\r\n":                  {Err: errBulkLength},
	"*1\r\n$101\r\n":               {Err: errBulkLength},
	"*1\r\n$9999999999\r\n":        {Err: errBulkLength},
	"*1\r\n$2\r\nabc\r\n":          {Err: errBulkEnd},
	"*1\r\n:1\r\n":                 {Err: Error("ERR Protocol error: expected '$', got ':'")},
	"\"a\n":                        {Err: errQuotes},
	"'a'b\n":                       {Err: errQuotes},
	strings.Repeat("x", 41):        {Err: errInlineLength},
	strings.Repeat("x", 41) + "\n": {Err: errInlineLength},
}

func TestStreamsParseTheSameWhereverTheyAreSplit(t *testing.T) {
	for stream, want := range streams {
		for cut := range len(stream) + 1 {
			if diff := cmp.Diff(want, feed([]byte(stream[:cut]), []byte(stream[cut:]))); diff != "" {
				t.Fatalf("%q cut at %d (-want +got):\n%s", stream, cut, diff)
			}
		}
	}
}

// FuzzParse checks that any stream parses the same whole and a byte at a time, also at
// the end of a long request, and that what was parsed survives being written and parsed again.
func FuzzParse(f *testing.F) {
	for stream := range streams {
		f.Add([]byte(stream))
	}
	f.Add([]byte("$2\r\nab\r\nPING\n"))
	f.Add([]byte("$2\r\nabc\r\n"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		whole := feed(stream)
		var pieces [][]byte
		for i := range stream {
			pieces = append(pieces, stream[i:i+1])
		}
		if diff := cmp.Diff(whole, feed(pieces...)); diff != "" {
			t.Fatalf("(-whole +bytewise):\n%s", diff)
		}
		long := []byte("*3\r\n$0\r\n\r\n$16384\r\n" + strings.Repeat("x", Large) + "\r\n")
		afterLong := func(pieces ...[]byte) outcome {
			return feedTo(NewParser(testMaxInline, Large), append([][]byte{long}, pieces...)...)
		}
		if diff := cmp.Diff(afterLong(stream), afterLong(pieces...)); diff != "" {
			t.Fatalf("in a long request (-whole +bytewise):\n%s", diff)
		}
		var w Writer
		for _, request := range whole.Requests {
			w.Array(len(request))
			for _, arg := range request {
				w.BulkString(arg)
			}
		}
		if diff := cmp.Diff(outcome{Requests: whole.Requests}, feed(w.Bytes())); diff != "" {
			t.Fatalf("(-parsed +reparsed):\n%s", diff)
		}
	})
}

// What has been taken is not scanned again, so the time is linear.
func TestALongRequestIsTakenAsItArrives(t *testing.T) {
	args := slices.Concat([]string{"", strings.Repeat("y", 3*Large)}, slices.Repeat([]string{"x"}, Large))
	var w Writer
	w.Array(len(args))
	for _, arg := range args {
		w.BulkString(arg)
	}
	parser := NewParser(testMaxInline, DefaultMaxBulk)
	var at Progress
	var buf []byte
	var got [][]byte
	for piece := range slices.Chunk(w.Bytes(), 101) {
		buf = append(buf, piece...)
		for size := 1; size > 0 && got == nil; buf = buf[size:] {
			got, size, _ = parser.Parse(buf, &at)
			clear(buf[:size])
		}
		if len(buf) > maxHeader {
			t.Fatalf("%d bytes were left in the buffer", len(buf))
		}
	}
	if !slices.Equal(args, toStrings(got)) || at.Len() != 0 {
		t.Errorf("got %d arguments of %d, or the wrong ones, with %d bytes in progress", len(got), len(args), at.Len())
	}
}

func TestALargeArgumentOutlivesItsBuffer(t *testing.T) {
	value := strings.Repeat("x", Large)
	for _, request := range []string{value + "\n", "*1\r\n$16384\r\n" + value + "\r\n"} {
		parser, at, buf := NewParser(DefaultMaxInline, DefaultMaxBulk), new(Progress), []byte(request)
		var args [][]byte
		for size := 0; args == nil; buf = buf[size:] {
			args, size, _ = parser.Parse(buf, at)
			clear(buf[:size])
		}
		kept := args[0]
		if _, _, _ = parser.Parse([]byte("other\n"), at); string(kept) != value {
			t.Errorf("%.10q now starts %.10q", request, kept)
		}
	}
}

func TestRoomForAnArgumentKeepsInStepWithWhatHasArrived(t *testing.T) {
	parser, at := NewParser(DefaultMaxInline, DefaultMaxBulk), new(Progress)
	for buf := []byte("*1\r\n$524288000\r\n" + strings.Repeat("x", 1<<20)); len(buf) > 0; {
		_, size, _ := parser.Parse(buf[:min(len(buf), 1000)], at)
		if buf = buf[size:]; cap(at.arg) > maxTrust*max(at.Len(), minBlock) {
			t.Fatalf("%d bytes were given room for %d", at.Len(), cap(at.arg))
		}
	}
}

func TestParseIntTakesOneSpellingOfEachNumber(t *testing.T) {
	for _, want := range []int64{0, 7, -7, 1000, math.MaxInt64, math.MinInt64} {
		if got, err := ParseInt(strconv.AppendInt(nil, want, 10)); got != want || err != nil {
			t.Errorf("%d gives %d, %v", want, got, err)
		}
	}
	for _, text := range []string{"", "-", "-0", "01", "+1", " 1", "1 ", "1.0", "1e3", "9223372036854775808",
		"-9223372036854775809", "18446744073709551617"} {
		if got, err := ParseInt([]byte(text)); err == nil {
			t.Errorf("%q gives %d", text, got)
		}
	}
}
