package play

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"syscall/js"
	"time"

	"eventloop/docs/kit/kernel/unix"
)

// The playground's build imports this package from a lesson's main package. So
// this runs first, and the lesson then stops at its first system call.
func init() {
	chapter, _ := strconv.Atoi(os.Getenv("CHAPTER"))
	p := &page{idle: make(chan struct{})}
	p.wake = js.FuncOf(func(js.Value, []js.Value) any {
		p.idle <- struct{}{}
		return nil
	})
	session := New(Lessons[min(max(chapter, 1), len(Lessons))-1], p)
	unix.Use(session.Kernel)

	// The page sends one order at a time: some moves, one to a line.
	orders := make(chan string, 1)
	js.Global().Set("receive", js.FuncOf(func(_ js.Value, args []js.Value) any {
		orders <- args[0].String()
		return nil
	}))
	go func() {
		session.Start()
		for order := range orders {
			var end reply
			if err := session.Order(strings.Split(order, "\n")); err != nil {
				end.Problem = err.Error()
			}
			send(end)
		}
	}()
}

// A page is the [Host] in a browser.
type page struct {
	wake js.Func
	idle chan struct{}
}

// A reply is a moment, or else the end of an order.
type reply struct {
	Moment  *Moment `json:"moment,omitempty"`
	Problem string  `json:"problem,omitempty"`
}

func send(r reply) {
	text, _ := json.Marshal(r) // it holds only text and numbers
	js.Global().Call("send", string(text))
}

// Settle relies on Go's returning to JavaScript only when no goroutine can run.
func (p *page) Settle() {
	js.Global().Call("queueMicrotask", p.wake)
	<-p.idle
}

func (p *page) Advance(d time.Duration) { js.Global().Call("advance", d.Seconds()*1000) }
func (p *page) Show(m Moment)           { send(reply{Moment: &m}) }

// Kill exits as a shell would report a death by SIGINT.
func (p *page) Kill() { os.Exit(130) }
