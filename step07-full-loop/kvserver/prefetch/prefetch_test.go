package prefetch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"eventloop/step07-full-loop/resp"
	"eventloop/step07-full-loop/store"
)

func results(parse func([]byte, *resp.Progress) ([][]byte, int, error), buf []byte) (all []string) {
	var at resp.Progress
	for {
		args, size, err := parse(buf, &at)
		if all, buf = append(all, fmt.Sprintf("%q %d %v", args, size, err)), buf[size:]; size == 0 {
			return all
		}
	}
}

func TestParsingAheadChangesNoResult(t *testing.T) {
	long := "*2\r\n$1\r\na\r\n$20000\r\n" + strings.Repeat("x", 20_000) + "\r\n"
	ahead := NewParser(store.New(), resp.DefaultMaxInline, resp.DefaultMaxBulk)
	plain := resp.NewParser(resp.DefaultMaxInline, resp.DefaultMaxBulk)
	for before := range batchSize + 2 {
		for _, odd := range []string{"", "\n", "PING\n", "*x\r\n", "*2\r\n$1", long, "a " + long[20:5000] + "\n"} {
			stream := []byte(strings.Repeat("get 'k'\n", before) + odd + "*2\r\n$1\r\nb\r\n$1\r\nc\r\nd e\n")
			_, _, _ = ahead.Parse([]byte("other client\nstopped early\n"), new(resp.Progress))
			ahead.Forget()
			if diff := cmp.Diff(results(plain.Parse, stream), results(ahead.Parse, stream)); diff != "" {
				t.Fatalf("%.20q after %d requests (-plain +ahead):\n%s", odd, before, diff)
			}
		}
	}
}
