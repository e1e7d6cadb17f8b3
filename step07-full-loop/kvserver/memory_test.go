package kvserver

import (
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/child"
	"eventloop/docs/kit/steptest"
	"eventloop/step07-full-loop/resp"
	"eventloop/step07-full-loop/store"
)

func TestTheParserAndTheStoreAgreeOnWhatIsShared(t *testing.T) {
	if resp.Large != store.Large {
		t.Errorf("resp.Large is %d, and store.Large is %d", resp.Large, store.Large)
	}
}

func TestALargeValueIsAllocatedOnceWhereverItGoes(t *testing.T) {
	if child.OnModel() {
		t.Skip("skipped: the model kernel allocates")
	}
	value := bulk(large())
	for _, talk := range [][2]string{
		{array("SET", "k", large()) + "GET k\nMGET k k\n", "+OK\r\n" + value + "*2\r\n" + value + value},
		{array("RPUSH", "l", large()) + "LRANGE l 0 0\nLPOP l\n", ":1\r\n*1\r\n" + value + value},
		{"MULTI\nPING\n" + array("ECHO", large()) + "PING\nEXEC\n",
			"+OK\r\n" + strings.Repeat("+QUEUED\r\n", 3) + "*3\r\n+PONG\r\n" + value + "+PONG\r\n"},
	} {
		c, request, reply := start(t, Config{}).dial(), []byte(talk[0]), []byte(talk[1])
		spent := allocatedBy(func() {
			steptest.Must(t, c.Send(request))
			steptest.Must(t, c.Expect(reply))
		})
		if spent > len(value)*3/2 {
			t.Errorf("%.20q with %d bytes cost %d", request, len(value), spent)
		}
	}
}

func TestAQueuedReplyKeepsTheValueThatItWasGiven(t *testing.T) {
	f := start(t, Config{})
	c := f.withLargeValue()
	c.send("GET large\n")
	f.awaitStall()
	f.dial().ask(array("SET", "large", strings.Repeat("x", len(large()))), "+OK\r\n")
	c.expect(bulk(large()))
}

func TestATransactionOfManyBlocksRunsInOrder(t *testing.T) {
	requests, replies := []string{"MULTI\n"}, []string{"+OK\r\n", strings.Repeat("+QUEUED\r\n", 300), "*300\r\n"}
	for i := range 300 {
		text := large()[i : i+i*70] // on both sides of resp.Large
		requests, replies = append(requests, array("ECHO", text)), append(replies, bulk(text))
	}
	start(t, Config{}).dial().ask(strings.Join(requests, "")+"EXEC\n", strings.Join(replies, ""))
}

func TestSlowSubscribersShareOneCopyOfEachMessage(t *testing.T) {
	const subscribers, count = 8, 20_000
	f := start(t, Config{})
	var clients []conn
	for i := range subscribers {
		c := f.dial()
		if clients = append(clients, c); i == 0 {
			c.send("HELLO 3\n")
		}
		c.send("SUBSCRIBE a b\n")
		for seen := []byte{}; !strings.HasSuffix(string(seen), "b\r\n:2\r\n"); {
			seen = append(seen, 0)
			_, err := c.Receive(seen[len(seen)-1:])
			steptest.Must(t, err)
		}
	}
	publisher := f.dial()
	publisher.ask(array("PUBLISH", "a", large()), ":8\r\n") // fills their sockets
	var requests, messages []byte
	for i := range count {
		channel, text := "ab"[i/5000%2:][:1], large()[i:i+100]
		requests, messages = append(requests, array("PUBLISH", channel, text)...), append(messages, array("message", channel, text)...)
	}
	steptest.Must(t, publisher.Send(requests))
	publisher.expect(strings.Repeat(":8\r\n", count))
	held := map[*byte]int{} // each block's length, by its last byte, which a partial write does not move
	f.await("a look at the reply lists", func(s *server) bool {
		for _, c := range s.clients {
			if c.session == nil || c.out.Len() == 0 {
				continue
			}
			for _, block := range c.out.Front(nil, c.out.Len()) {
				if len(block) > 0 && len(block) <= 64<<10 { // not the large message
					held[&block[len(block)-1]] = len(block)
				}
			}
		}
		return true
	})
	var size int
	for _, length := range held {
		size += length
	}
	if size > 3*len(messages) || len(held) > count/20 { // one copy for each protocol, in long runs
		t.Errorf("%d bytes of messages take %d, in %d blocks", len(messages), size, len(held))
	}
	want := array("message", "a", large()) + string(messages)
	clients[0].expect(strings.ReplaceAll(want, "*3\r\n$7", ">3\r\n$7"))
	clients[1].expect(want)
}

func TestMessagesOnChannelsInTurnDoNotTakeABlockEach(t *testing.T) {
	const pairs = 5000
	f := start(t, Config{})
	subscriber, publisher := f.dial(), f.dial()
	subscriber.ask("SUBSCRIBE a b\n", "*3\r\n$9\r\nsubscribe\r\n$1\r\na\r\n:1\r\n*3\r\n$9\r\nsubscribe\r\n$1\r\nb\r\n:2\r\n")
	publisher.ask(array("PUBLISH", "a", large()), ":1\r\n") // fills its socket
	publisher.ask(strings.Repeat("PUBLISH a hi\nPUBLISH b hi\n", pairs), strings.Repeat(":1\r\n", 2*pairs))
	f.awaitSession("a reply list", func(s *session) bool {
		if blocks := len(s.out.Front(nil, s.out.Len())); blocks > 20 {
			t.Errorf("%d bytes take %d blocks, or more", s.out.Len(), blocks)
		}
		return s.stalled
	})
	subscriber.expect(array("message", "a", large()) + strings.Repeat(array("message", "a", "hi")+array("message", "b", "hi"), pairs))
}

func TestMemoryGoesBackAfterAFlush(t *testing.T) {
	f := start(t, Config{})
	var before uint64
	f.await("a full store", func(s *server) bool {
		s.store.SetShared([]byte("k"), make([]byte, 4*smallHeap), store.NoDeadline)
		runtime.GC()
		before, s.released = metric("/gc/heap/live:bytes"), -releaseEvery
		s.store.Flush()
		s.noteActivity()
		return true
	})
	f.await("a collection", func(*server) bool { return metric("/gc/heap/live:bytes") < before-3*smallHeap })
}

func TestServerCronRestsUntilThereIsWork(t *testing.T) {
	f := start(t, Config{Hz: 100})
	resting := func(s *server) bool { return s.resting }
	f.await("a rest", resting)
	began := time.Now()
	f.dial().ask("SET k v PX 100\n", "+OK\r\n")
	f.awaitKeys(0)
	if took := time.Since(began); took > releaseEvery*3/4 {
		t.Errorf("the key was freed only when the rest ended, after %v", took)
	}
	f.await("another rest", resting)
}

func TestSweepingGoesOnForFewKeysWithLargeValues(t *testing.T) {
	start(t, Config{}).await("a cycle", func(s *server) bool {
		value := make([]byte, store.Large)
		for i := range 400_000 {
			if key := []byte(strconv.Itoa(i)); i%200 == 0 {
				s.store.SetShared(key, value, 1)
			} else {
				s.store.Set(key, nil, store.NoDeadline)
			}
		}
		s.readClock()
		if s.expireCycle(); !s.sweeping && s.store.ExpiryStats().Expiring > 0 {
			t.Errorf("%d expired values must wait for the next tick", s.store.ExpiryStats().Expiring)
		}
		return true
	})
}

func TestARegistryThatHasEmptiedGivesItsMemoryBack(t *testing.T) {
	f := start(t, Config{})
	f.await("a release", func(s *server) bool {
		c, at := new(client), places{}
		for i := range 200_000 {
			s.subscribers.join(c, strconv.Itoa(i), at)
		}
		s.subscribers.leaveAll(at)
		s.subscribers.join(c, "stays", places{})
		runtime.GC()
		before := metric("/gc/heap/live:bytes")
		s.released, s.releasesDue = -releaseEvery, 1
		s.releaseMemory()
		runtime.GC()
		if after := metric("/gc/heap/live:bytes"); after > before-4<<20 || s.subscribers["stays"] == nil {
			t.Errorf("the heap went from %d bytes to %d, with %d channels", before, after, len(s.subscribers))
		}
		return true
	})
}
