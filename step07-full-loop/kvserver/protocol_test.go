package kvserver

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestASplitRequestGetsTheSameReplies(t *testing.T) {
	f := start(t, Config{})
	for _, stream := range []string{
		array("SET", "k", "a\r\nb") + "get 'k'\r\n\nMULTI\n" + array("PING") + "EXEC\nNOSUCH\n",
		"PING\r\n*1\r\n$-5\r\nPING\r\n",
		"ECHO \"a\nPING\n",
	} {
		var whole string
		for cut := range len(stream) {
			f.await("no clients", func(s *server) bool { return len(s.clients) == 0 })
			c := f.dial()
			c.send(stream[:cut])
			f.await("the client", func(s *server) bool { return len(s.clients) == 1 })
			f.await("a turn in which to read it", func(*server) bool { return true })
			c.send(stream[cut:])
			c.halfClose()
			if got := c.rest(); cut == 0 {
				whole = got
			} else if diff := cmp.Diff(whole, got); diff != "" || got == "" {
				t.Fatalf("%q cut at %d (-whole +split):\n%s", stream, cut, diff)
			}
		}
	}
}

func TestAProtocolErrorComesAfterEarlierRepliesAndClosesOneClient(t *testing.T) {
	f := start(t, Config{})
	bystander := f.dial()
	for broken, why := range map[string]string{
		"*1\r\n$-5\r\n":             "invalid bulk length",
		"*x\r\n":                    "invalid multibulk length",
		"*1\r\n$9999999999\r\n":     "invalid bulk length",
		strings.Repeat("x", 70_000): "too big inline request",
	} {
		c := f.dial()
		// Input that is still unread must not reset the connection.
		c.send("PING\r\n" + broken + strings.Repeat("x", 1<<20))
		c.expectLast("+PONG\r\n-ERR Protocol error: " + why + "\r\n")
		bystander.ask("PING\r\n", "+PONG\r\n")
	}
	// None of them has closed its end.
	f.await("the others to be closed", func(s *server) bool { return len(s.clients) == 1 || runtime.GOOS != "linux" })
}

func TestDeclaringASizeDoesNotAllocateIt(t *testing.T) {
	f := start(t, Config{})
	for _, request := range []string{"*2\r\n$4\r\nECHO\r\n$524288000\r\n", "*2000000000\r\n$4\r\nECHO\r\n"} {
		c := f.dial()
		spent := allocatedBy(func() {
			for _, piece := range []string{request, "$1"} {
				c.send(piece)
				f.await("a turn in which to read it", func(*server) bool { return true })
			}
			f.awaitSession("it to be read", func(s *session) bool { return s.in.Len()+s.progress.Len() == len(request)+2 })
		})
		if spent > 1<<20 {
			t.Errorf("%q cost %d bytes", request, spent)
		}
	}
}

// That this takes linear time is pinned in resp, by TestALongRequestIsTakenAsItArrives.
func TestAHugeMSETInSmallPiecesIsStored(t *testing.T) {
	const pairs = 500_000
	request := []byte("*" + strconv.Itoa(2*pairs+1) + "\r\n" + bulk("MSET"))
	for i := range pairs {
		request = append(request, "$7\r\n"+strconv.Itoa(1_000_000+i)+"\r\n$1\r\nv\r\n"...)
	}
	c := start(t, Config{}).dial()
	for len(request) > 0 {
		n := min(len(request), 1000)
		c.send(string(request[:n]))
		request = request[n:]
	}
	c.ask("DBSIZE\n", "+OK\r\n:500000\r\n")
}

func TestALargeSETFromAClientThatClosesAtOnceIsStoredWhole(t *testing.T) {
	f := start(t, Config{})
	c := f.dial()
	c.send(array("SET", "large", large()))
	c.Close()
	f.awaitKeys(1)
	f.dial().ask("GET large\n", bulk(large()))
}

func TestTypedCommandsWorkAsSentOnes(t *testing.T) {
	c := start(t, Config{}).dial()
	for _, end := range []string{"\n", "\r\n"} {
		c.ask(end+`  set Greeting "hello there"`+end+end, "+OK\r\n")
		c.ask(array("GET", "Greeting")+"fLuShAlL"+end, bulk("hello there")+"+OK\r\n")
	}
}

func TestAClientsTextCannotForgeAReply(t *testing.T) {
	c := start(t, Config{}).dial()
	c.ask(array("x\r\n+OK", "y\n"), "-ERR unknown command 'x  +OK', with args beginning with: 'y ' \r\n")
	c.ask(array("EXPIRE", "k", "1", "\r\n:1"), "-ERR Unsupported option   :1\r\n")
	key := strings.Repeat("a", 500) + "\r\n"
	c.ask(array("SET", key, "v"), "+OK\r\n")
	c.ask(array("KEYS", strings.Repeat("*a", 100)+"\r\n"), array(key))
	c.ask(array("KEYS", strings.Repeat("*a", 100)+"b"), array())
}

func TestAWebPageCannotRunCommands(t *testing.T) {
	f := start(t, Config{})
	for _, method := range []string{"POST", "PUT"} {
		c := f.dial()
		c.send(method + " / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nSET k v\r\n")
		c.rest()
		f.dial().ask("DBSIZE\n", ":0\r\n")
	}
}
