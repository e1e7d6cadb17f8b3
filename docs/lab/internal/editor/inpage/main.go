//go:build js

// Inpage offers package build to the editor's script. tools.js is the other side.
package main

import (
	"encoding/json"
	"errors"
	"time"

	"syscall/js"

	"eventloop/docs/lab/internal/editor/build"
)

// A question has the fields that its function needs.
type question struct {
	build.Request
	Ending    build.Ending
	Name, Dir string
}

// An answer is a report, or else text or bytes.
type answer struct {
	Report *build.Report `json:"report,omitempty"`
	Text   string        `json:"text"`
	bytes  []byte
}

func main() {
	page := host{js.Global().Get("buildHost")}
	builder := build.NewBuilder(page)
	page.offer("prepare", func(q question) (a answer, err error) {
		_, err = builder.Prepare(q.Target)
		return a, err
	})
	page.offer("build", func(q question) (a answer, err error) {
		a.bytes, err = builder.Build(q.Request)
		return a, err
	})
	page.offer("format", func(q question) (a answer, err error) {
		a.Text, err = build.Format(q.Name, q.Files[q.Name])
		return a, err
	})
	page.offer("zip", func(q question) (a answer, err error) {
		a.bytes, err = build.Zip(q.Files, time.Now())
		return a, err
	})
	page.offer("explain", func(q question) (answer, error) {
		return answer{Report: new(q.Ending.Explain(q.Files))}, nil
	})
	page.offer("judge", func(q question) (answer, error) {
		return answer{Report: new(q.Ending.Judge(q.Name, q.Dir, q.Files))}, nil
	})
	select {}
}

type host struct{ js.Value }

// offer gives the page a function that takes JSON, and calls back with JSON and bytes, or with an error.
func (h host) offer(name string, f func(question) (answer, error)) {
	h.Get("offered").Set(name, js.FuncOf(func(_ js.Value, args []js.Value) any {
		go func() {
			var q question
			var a answer
			err := json.Unmarshal([]byte(args[0].String()), &q)
			if err == nil {
				a, err = f(q)
			}
			if complaint, ok := errors.AsType[build.Complaint](err); ok {
				a.Report = new(complaint.Report())
			} else if err != nil {
				args[2].Invoke(err.Error())
				return
			}
			text, _ := json.Marshal(a) // it is only strings and numbers
			bytes := js.Global().Get("Uint8Array").New(len(a.bytes))
			js.CopyBytesToJS(bytes, a.bytes)
			args[1].Invoke(string(text), bytes)
		}()
		return nil
	}))
}

func (h host) Prefetch(names []string) {
	for _, name := range names {
		h.Call("prefetch", name)
	}
}

func (h host) Read(name string) ([]byte, error) {
	array, err := await(h.Call("read", name))
	if err != nil {
		return nil, err
	}
	bytes := make([]byte, array.Length())
	js.CopyBytesToGo(bytes, array)
	return bytes, nil
}

func (h host) Run(job build.Job) (output string, ok bool, err error) {
	text, _ := json.Marshal(job) // it is only strings
	ending, err := await(h.Call("run", string(text)))
	if err != nil {
		return "", false, err
	}
	return ending.Get("output").String(), ending.Get("code").Int() == 0, nil
}

func await(promise js.Value) (value js.Value, err error) {
	done := make(chan struct{})
	kept := js.FuncOf(func(_ js.Value, args []js.Value) any {
		value = args[0]
		close(done)
		return nil
	})
	defer kept.Release()
	broken := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = errors.New(args[0].Get("message").String())
		close(done)
		return nil
	})
	defer broken.Release()
	promise.Call("then", kept, broken)
	<-done
	return value, err
}
