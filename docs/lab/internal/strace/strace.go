// Package strace runs programs under strace(1) and reads the log it writes.
package strace

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// These stand in a [Call]'s Name for lines that are not system calls.
const (
	Signal = "signal" // Args[0] names it
	Exited = "exited" // Result is the status
	Killed = "killed" // Args[0] names the signal
)

// A question mark lets strace skip a call that this architecture lacks.
const traced = "socket,bind,listen,?accept,accept4,read,write,writev,close,?pipe,pipe2,eventfd2," +
	"recvfrom,sendto,sendmsg,?poll,ppoll,?select,pselect6,?epoll_create,epoll_create1,epoll_ctl,?epoll_wait,epoll_pwait"

// A Call is one system call, as strace saw it.
type Call struct {
	Thread     int
	Start, End time.Time // End may be early, if strace was kept waiting before it began to count
	Logged     int       // how long the log was once it held the whole call
	Name       string
	Args       []string // as printed
	Result     int
	Errno      string // such as EAGAIN, or "" on success
	Note       string // what follows the result, such as select's ready sets
	Unfinished bool   // it never returned
}

// Wrapper returns the command line that traces a program into the file log.
//
// With -DD the program stays its caller's child, and so dies with it. With -xx
// all data is in hexadecimal, so no traced byte can pass for punctuation.
func Wrapper(log string) []string {
	return []string{"strace", "-DD", "-f", "-q", "-ttt", "-T", "-xx", "-s", "32", "-e", "trace=" + traced, "-o", log}
}

// Usable returns nil if strace works here, or else the reason that it does not.
func Usable(ctx context.Context) error {
	if runtime.GOOS != "linux" {
		return errors.New("strace needs Linux, which the dev container has")
	}
	err := exec.CommandContext(ctx, "strace", "-o", os.DevNull, "true").Run()
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("strace is not installed")
	} else if err != nil {
		return fmt.Errorf("strace may not trace programs here (%w)", err)
	}
	return nil
}

var (
	prefix   = regexp.MustCompile(`^(\d+) +(\d+)\.(\d{6}) (.*)\n`)
	resumed  = regexp.MustCompile(`^<\.\.\. \w+ resumed>`)
	finished = regexp.MustCompile(`^(\w+)\((.*)\) += (-?\d+|\?)(?: (E[A-Z_]+))? ?(.*?) ?(?:<([\d.]+)>)?$`)
	notice   = regexp.MustCompile(`^(?:--- |\+\+\+ (killed) by |\+\+\+ (exited) with )(SIG\w+|\d+) `)
	quoted   = regexp.MustCompile(`"((?:\\x[0-9a-f]{2})*)"`)
)

// Parse returns the calls in a log, in the order they began. It joins those
// that strace split around another thread's, and skips lines it does not know.
func Parse(log string) []Call {
	type half struct {
		index int
		text  string
	}
	var calls []Call
	begun := map[int]half{}
	logged := 0
	for line := range strings.Lines(log) {
		logged += len(line)
		m := prefix.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		at, text := time.Unix(int64(Number(m[2])), int64(Number("1"+m[3])-1e6)*1000), m[4]
		c := Call{Thread: Number(m[1]), Start: at, End: at, Logged: logged}
		if first, ok := strings.CutSuffix(text, " <unfinished ...>"); ok {
			begun[c.Thread] = half{len(calls), first}
			c.read(first + ") = ?")
			calls = append(calls, c)
		} else if mark := resumed.FindString(text); mark != "" {
			if first, ok := begun[c.Thread]; ok {
				call := &calls[first.index]
				call.read(first.text + text[len(mark):])
				call.Logged = logged
				call.EndsAfter(at)
				delete(begun, c.Thread)
			}
		} else if c.read(text) {
			calls = append(calls, c)
		}
	}
	return slices.DeleteFunc(calls, func(c Call) bool { return c.Name == "" })
}

// read fills c in from one whole line, and reports whether it understood it.
func (c *Call) read(text string) bool {
	if m := notice.FindStringSubmatch(text); m != nil {
		c.Name, c.Args, c.Result = m[1]+m[2], m[3:], Number(m[3])
		if c.Name == "" {
			c.Name = Signal
		}
		return true
	}
	m := finished.FindStringSubmatch(text)
	if m == nil {
		return false
	}
	c.Name, c.Args, c.Result, c.Errno, c.Note = m[1], split(m[2]), Number(m[3]), m[4], m[5]
	c.Unfinished = m[3] == "?" && c.Errno == ""
	took, _ := time.ParseDuration(m[6] + "s") // an unfinished call has no time
	c.End = c.Start.Add(took)
	return true
}

// split cuts at the commas that are outside all brackets.
func split(args string) []string {
	var parts []string
	depth, from := 0, 0
	for i, r := range args {
		switch {
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r):
			depth--
		case r == ',' && depth == 0:
			parts, from = append(parts, strings.TrimSpace(args[from:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(args[from:]))
}

// Number reads a decimal or hexadecimal number. Anything else is -1.
func Number(text string) int {
	n, err := strconv.ParseInt(text, 0, 64)
	if err != nil {
		return -1
	}
	return int(n)
}

// EndsAfter corrects End, given a time at which the call had not yet returned.
func (c *Call) EndsAfter(t time.Time) {
	if c.End.Before(t) {
		c.End = t
	}
}

// Arg returns argument i, or "" if strace did not get as far as printing it.
func (c Call) Arg(i int) string {
	if i >= len(c.Args) {
		return ""
	}
	return c.Args[i]
}

// FD returns the first argument, which for most calls is a descriptor.
func (c Call) FD() int { return Number(c.Arg(0)) }

// Data returns the first few bytes that a read or write carried.
func (c Call) Data() []byte {
	m := quoted.FindStringSubmatch(c.Arg(1))
	if m == nil {
		return nil
	}
	data, _ := hex.DecodeString(strings.ReplaceAll(m[1], `\x`, "")) // the pattern admits only hexadecimal
	return data
}

// Interrupted reports whether a signal cut the call short.
func (c Call) Interrupted() bool {
	return c.Errno == "EINTR" || strings.HasPrefix(c.Errno, "ERESTART")
}
