package resp

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRepliesAreSpeltForEachProtocol(t *testing.T) {
	const common = "+OK\r\n+PONG\r\n-ERR a  b\r\n:-12\r\n:1\r\n$2\r\n\r\n\r\n*10\r\n"
	for resp3, rest := range map[bool]string{
		false: "$-1\r\n*-1\r\n*4\r\n*3\r\n$2\r\nhi\r\n",
		true:  "_\r\n_\r\n%2\r\n>3\r\n=6\r\ntxt:hi\r\n",
	} {
		w := Writer{RESP3: resp3}
		w.OK()
		w.Status("PONG")
		w.Error("ERR a\r\nb")
		w.Int(-12)
		w.Bool(true)
		w.Bulk([]byte("\r\n"))
		w.Array(10)
		w.Null()
		w.NullArray()
		w.Map(2)
		w.Push(3)
		w.Text("hi")
		if diff := cmp.Diff(common+rest, string(w.Bytes())); diff != "" {
			t.Errorf("RESP3 %v (-want +got):\n%s", resp3, diff)
		}
	}
}

func TestAWriterKeepsNothingFromTheReplyThatPassesItsLimit(t *testing.T) {
	w := Writer{Limit: 100}
	w.OK()
	w.Bulk(make([]byte, 100))
	w.OK()
	if got := string(w.Bytes()); !w.Overflowed() || got != "+OK\r\n" {
		t.Errorf("overflowed %v, holding %q", w.Overflowed(), got)
	}
}

func TestABufferIsAQueueThatHoldsNoMemoryWhenEmpty(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	sizes := rand.New(random)
	var buffers [3]Buffer // several, as they trade blocks through the pool
	var models [3][]byte
	for step := range 3000 {
		b, model := &buffers[step%3], &models[step%3]
		data := make([]byte, sizes.IntN(1<<sizes.IntN(18)))
		_, _ = random.Read(data)
		if half := len(data) / 2; sizes.IntN(4) == 0 {
			b.Share(data[:half])
			b.Share(data[half:])
		} else {
			b.Append(data)
		}
		*model = append(*model, data...)
		n := min(sizes.IntN(20_000), len(*model))
		b.Consume(n)
		*model = (*model)[n:]
		if !bytes.Equal(b.Bytes(), *model) || b.Len() != len(*model) || b.Len() == 0 && b.last.borrowed != nil {
			t.Fatalf("step %d: the buffer has %d bytes, the model %d", step, b.Len(), len(*model))
		}
	}
}

func TestABufferGrowsByBlocksAndJoinsSharedNeighbours(t *testing.T) {
	var b Buffer
	shared := make([]byte, 1000)
	for range 2*maxBlock/len(shared) + 1 {
		b.Append(shared)
	}
	b.Share(shared[:10])
	b.Share(shared[10:30])
	b.Share(shared[:5])
	b.Append(shared[:2])
	var sizes []int
	for _, block := range b.Front(nil, b.Len()) {
		sizes = append(sizes, len(block))
	}
	if diff := cmp.Diff([]int{maxBlock, maxBlock, 928, 30, 5, 2}, sizes); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
