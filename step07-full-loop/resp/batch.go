package resp

// BatchSize is the most requests in a batch.
const BatchSize = 16

// lookAhead bounds the bytes searched for a batch's later requests, as the work
// is wasted if their client has to stop before it reaches them.
const lookAhead = 4 << 10

// A Request is what [Parser.Parse] returns for one.
type Request struct {
	Args [][]byte
	Size int
}

// A BatchParser parses several requests of a pipeline at once, so that a server
// can see which keys it is about to need.
type BatchParser struct {
	parsers  [BatchSize]Parser // one each, as a Parser holds one request's arguments
	requests [BatchSize]Request
}

// NewBatchParser takes the same limits as [NewParser].
func NewBatchParser(maxInline, maxBulk int) *BatchParser {
	b := new(BatchParser)
	for i := range b.parsers {
		b.parsers[i] = *NewParser(maxInline, maxBulk)
	}
	return b
}

// Parse is [Parser.Parse] for the first few requests in buf. It returns none if
// the first is unfinished. A later one that is unfinished or broken just ends the
// batch, and is found again when it comes first.
func (b *BatchParser) Parse(buf []byte, at *Progress) ([]Request, error) {
	args, size, err := b.parsers[0].Parse(buf, at)
	if size == 0 {
		return nil, err
	}
	requests := append(b.requests[:0], Request{args, size})
	buf = buf[size:min(len(buf), size+lookAhead)]
	for i := 1; i < BatchSize; i++ {
		if args, size, _ = b.parsers[i].Parse(buf, new(Progress)); size == 0 {
			break
		}
		requests, buf = append(requests, Request{args, size}), buf[size:]
	}
	return requests, nil
}

// Trim does what [Parser.Trim] does.
func (b *BatchParser) Trim() {
	for i := range b.parsers {
		b.parsers[i].Trim()
	}
	clear(b.requests[:])
}

// LikelyKeys returns what follows the command's name in each request, which is
// usually a key. It is small enough to be inlined, and so allocates nothing.
func LikelyKeys(batch []Request) [][]byte {
	keys := make([][]byte, 0, BatchSize)
	for _, request := range batch {
		if len(request.Args) > 1 {
			keys = append(keys, request.Args[1])
		}
	}
	return keys
}
