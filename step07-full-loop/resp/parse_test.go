package resp

import (
	"bytes"
	"math"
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
func feed(pieces ...[]byte) (got outcome) {
	parser := NewParser(testMaxInline, testMaxBulk)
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

// feedInBatches is feed for a BatchParser and a whole stream.
func feedInBatches(buf []byte) (got outcome) {
	parser := NewBatchParser(testMaxInline, testMaxBulk)
	for {
		batch, err := parser.Parse(buf, new(Progress))
		if got.Err = err; len(batch) == 0 {
			return got
		}
		for _, request := range batch {
			if buf = buf[request.Size:]; len(request.Args) > 0 {
				got.Requests = append(got.Requests, toStrings(request.Args))
			}
		}
	}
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

// FuzzParse checks that any stream parses the same whole, in batches and a byte at
// a time, and that what was parsed survives being written and parsed again.
func FuzzParse(f *testing.F) {
	for stream := range streams {
		f.Add([]byte(stream))
		f.Add([]byte(strings.Repeat("a 'b'\n*1\r\n$1\r\nc\r\n", BatchSize-1) + stream))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		whole := feed(stream)
		if diff := cmp.Diff(whole, feedInBatches(stream)); diff != "" {
			t.Fatalf("(-whole +batched):\n%s", diff)
		}
		var pieces [][]byte
		for i := range stream {
			pieces = append(pieces, stream[i:i+1])
		}
		if diff := cmp.Diff(whole, feed(pieces...)); diff != "" {
			t.Fatalf("(-whole +bytewise):\n%s", diff)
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

// Spoiling the bytes already checked shows, without a stopwatch, that they are
// not scanned again while the request is unfinished.
func TestARequestInPiecesIsNotRescanned(t *testing.T) {
	const count, arg = 1000, "$1\r\nx\r\n"
	parser := NewParser(testMaxInline, testMaxBulk)
	var at Progress
	buf := []byte("*" + strconv.Itoa(count) + "\r\n")
	for range count - 1 {
		buf = append(buf, arg...)
		if _, size, err := parser.Parse(buf, &at); size != 0 || err != nil {
			t.Fatalf("after %d bytes: size %d, %v", len(buf), size, err)
		}
		copy(buf[len(buf)-len(arg):], "spoiled")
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
