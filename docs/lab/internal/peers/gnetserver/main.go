// Gnetserver answers GET and SET on one gnet event loop. The lab measures
// step 07 against it.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"os"

	"github.com/panjf2000/gnet/v2"
	"github.com/panjf2000/gnet/v2/pkg/logging"

	"eventloop/docs/lab/internal/peers/kv"
	"eventloop/step07-full-loop/resp"
)

type server struct {
	gnet.BuiltinEventEngine
	db      *kv.DB
	replies resp.Writer
}

func main() {
	addr := flag.String("addr", "127.0.0.1:0", "listen on `HOST:PORT`")
	flag.Parse()
	log.Fatal(gnet.Run(&server{db: kv.New()}, "tcp://"+*addr, gnet.WithLogLevel(logging.ErrorLevel)))
}

// OnBoot asks the socket for its port, which gnet does not pass on.
func (s *server) OnBoot(engine gnet.Engine) gnet.Action {
	fd, err := engine.Dup()
	if err != nil {
		log.Fatal(err)
	}
	file := os.NewFile(uintptr(fd), "listener")
	defer file.Close()
	ln, err := net.FileListener(file)
	if err != nil {
		log.Fatal(err)
	}
	defer ln.Close()
	fmt.Println("listening on", ln.Addr())
	return gnet.None
}

// OnTraffic leaves an unfinished request in gnet's buffer, and parses it
// afresh next time: the benchmarks send this server nothing large.
func (s *server) OnTraffic(c gnet.Conn) gnet.Action {
	input, err := c.Peek(-1)
	if err != nil {
		return gnet.Close
	}
	used, err := s.db.Answer(input, &resp.Progress{}, &s.replies)
	defer s.replies.Reset()
	if err == nil && used > 0 { // to gnet, discarding 0 means discarding all
		_, _ = c.Discard(used) // it cannot fail for bytes that Peek returned
		_, err = c.Write(s.replies.Bytes())
	}
	if err != nil {
		return gnet.Close
	}
	return gnet.None
}
