// Overlay prints the name of a file that puts the course on the model kernel:
//
//	go build -overlay "$(go run ./docs/kit/kernel/cmd/overlay step04-epoll)" ./step04-epoll
//
// Its arguments are the folders about to be built. They may be in another module.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"

	"eventloop/docs/kit/kernel/overlay"
)

func main() {
	log.SetFlags(0)
	var options overlay.Options
	flag.StringVar(&options.Root, "root", ".", "the course's `FOLDER`")
	flag.BoolVar(&options.Tests, "tests", false, "the folders' tests will be built too")
	flag.StringVar(&options.System, "system", "linux", "choose another module's files as if `GOOS` were this")
	flag.BoolVar(&options.Signals, "signals", false, "replace os/signal too, for a browser or a scene")
	flag.Func("base", "apply the overlay in `FILE` first", func(path string) error {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		var base overlay.Overlay
		err = json.Unmarshal(text, &base)
		options.Base = base.Replace
		return err
	})
	flag.Parse()
	options.Dirs = flag.Args()
	result, err := overlay.Build(options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Path)
}
