package compat

import (
	"errors"
	"testing"
	"time"

	redigo "github.com/gomodule/redigo/redis"
	"github.com/google/go-cmp/cmp"
	goredis "github.com/redis/go-redis/v9"
)

// An exchange is what every client library is asked to do, and what it saw.
type exchange struct {
	Value   string   // of a key that was SET with an expiry
	Missing bool     // a key that was never set gave the library's null
	Counts  []int64  // from two INCRs in a transaction
	Message string   // received by a subscriber
	Popped  []string // by a BLPOP that had to wait
	Expired bool     // a BLPOP that nobody pushed to gave the library's null
}

func (got exchange) check(t *testing.T) {
	t.Helper()
	want := exchange{"hello\r\nthere", true, []int64{1, 2}, "extra", []string{"jobs", "first"}, true}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// pushOnceBlocked pushes a job as soon as some client is waiting for one.
func pushOnceBlocked(t *testing.T, addr string) {
	t.Helper()
	client := goredis.NewClient(&goredis.Options{Addr: addr})
	go func() {
		defer client.Close()
		for ctx := t.Context(); ctx.Err() == nil; time.Sleep(time.Millisecond) {
			if client.InfoMap(ctx, "clients").Item("Clients", "blocked_clients") == "1" {
				client.RPush(ctx, "jobs", "first")
				return
			}
		}
	}()
}

func TestGoRedisWorksUnchanged(t *testing.T) {
	addr, ctx := startServer(t), t.Context()
	client := goredis.NewClient(&goredis.Options{Addr: addr})
	defer client.Close()
	var got exchange

	must(t, client.Set(ctx, "greeting", "hello\r\nthere", time.Minute).Err())
	got.Value = client.Get(ctx, "greeting").Val()
	got.Missing = errors.Is(client.Get(ctx, "nothing").Err(), goredis.Nil)

	tx := client.TxPipeline()
	first, second := tx.Incr(ctx, "n"), tx.Incr(ctx, "n")
	_, err := tx.Exec(ctx)
	must(t, err)
	got.Counts = []int64{first.Val(), second.Val()}

	subscription := client.Subscribe(ctx, "news")
	defer subscription.Close()
	_, err = subscription.Receive(ctx)
	must(t, err)
	must(t, client.Publish(ctx, "news", "extra").Err())
	message, err := subscription.ReceiveMessage(ctx)
	must(t, err)
	got.Message = message.Payload

	got.Expired = errors.Is(client.Do(ctx, "BLPOP", "jobs", 0.01).Err(), goredis.Nil)
	pushOnceBlocked(t, addr)
	got.Popped = client.BLPop(ctx, patience, "jobs").Val()
	got.check(t)

	commands, err := client.Command(ctx).Result()
	must(t, err)
	if arity := commands["set"].Arity; arity != -3 {
		t.Errorf("COMMAND gives SET an arity of %d", arity)
	}
}

func TestRedigoWorksUnchanged(t *testing.T) {
	addr := startServer(t)
	dial := func() redigo.Conn {
		conn, err := redigo.Dial("tcp", addr, redigo.DialReadTimeout(patience))
		must(t, err)
		t.Cleanup(func() { conn.Close() })
		return conn
	}
	client := dial()
	do := func(command string, args ...any) any {
		reply, err := client.Do(command, args...)
		must(t, err)
		return reply
	}
	var got exchange
	var err error

	do("SET", "greeting", "hello\r\nthere", "EX", 60)
	got.Value, err = redigo.String(client.Do("GET", "greeting"))
	must(t, err)
	got.Missing = do("GET", "nothing") == nil

	must(t, errors.Join(client.Send("MULTI"), client.Send("INCR", "n"), client.Send("INCR", "n")))
	got.Counts, err = redigo.Int64s(client.Do("EXEC"))
	must(t, err)

	subscriber := redigo.PubSubConn{Conn: dial()}
	must(t, subscriber.Subscribe("news"))
	subscriber.Receive()
	do("PUBLISH", "news", "extra")
	message, _ := subscriber.Receive().(redigo.Message)
	got.Message = string(message.Data)

	got.Expired = do("BLPOP", "jobs", 0.01) == nil
	pushOnceBlocked(t, addr)
	got.Popped, err = redigo.Strings(client.Do("BLPOP", "jobs", 0))
	must(t, err)
	got.check(t)
}
