package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"regexp"
	"strconv"
)

// bookPort matches 7100 to 7109: the steps' ports, and a few to spare.
var bookPort = regexp.MustCompile(`\b710\d\b`)

// ports are ten free ports that stand in for the book's, so that pages
// collide neither with each other nor with a server that the reader runs.
type ports struct {
	base      int // a multiple of ten
	io.Closer     // an eleventh port, held to keep other checkers off the ten
}

func reservePorts() (ports, error) {
	for range 100 {
		// Below the range that the kernel gives to outgoing connections.
		base := 20000 + 20*rand.IntN(600)
		claim, err := listen(base + 10)
		if err != nil {
			continue
		}
		if allFree(base) {
			return ports{base, claim}, nil
		}
		_ = claim.Close()
	}
	return ports{}, errors.New("found no ten free ports in a row between 20000 and 32000")
}

func listen(port int) (net.Listener, error) {
	return net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
}

func allFree(base int) bool {
	for port := base; port < base+10; port++ {
		if l, err := listen(port); err != nil || l.Close() != nil {
			return false
		}
	}
	return true
}

func (p ports) fromBook(text string) string {
	return bookPort.ReplaceAllStringFunc(text, func(port string) string { return strconv.Itoa(p.base/10) + port[3:] })
}

func (p ports) toBook(text string) string {
	return regexp.MustCompile(fmt.Sprintf(`\b%d(\d)\b`, p.base/10)).ReplaceAllString(text, "710$1")
}
