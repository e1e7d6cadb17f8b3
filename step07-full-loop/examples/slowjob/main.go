// Slowjob is an echo server that also answers questions. A "?" starts a job of
// 300 ms on a goroutine, and the answer comes back to the loop through Post.
// With -inline the job runs in the callback, and every client waits for it.
//
// Chapter: docs/10-your-own-programs.md
package main

import (
	"flag"
	"log"

	"eventloop/step01-blocking-io/cli"
	"eventloop/step07-full-loop/ae"
)

func main() {
	inline := flag.Bool("inline", false, "run the job in the callback, which is the mistake")
	ln := cli.Start(8)
	loop, err := ae.New("")
	if err != nil {
		log.Fatal(err)
	}
	s := &server{ln: ln, loop: loop, inline: *inline, think: think}
	log.Fatal(s.serve())
}
