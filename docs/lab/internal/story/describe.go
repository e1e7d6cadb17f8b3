package story

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"eventloop/docs/lab/internal/scene"
	"eventloop/docs/lab/internal/strace"
)

// maxData is the longest read or write whose bytes are shown.
const maxData = 16

var kinds = map[string]Kind{
	"socket": Socket, "bind": Bind, "listen": Listen, "pipe": Pipe, "pipe2": Pipe,
	"epoll_create": EpollCreate, "epoll_create1": EpollCreate, "epoll_ctl": EpollCtl,
	"epoll_wait": EpollWait, "epoll_pwait": EpollWait, "select": Select, "pselect6": Select,
	"poll": Poll, "ppoll": Poll, "recvfrom": Read, "sendto": Write, "sendmsg": Write,
	"accept": Accept, "accept4": Accept, "read": Read, "write": Write, "writev": Write, "close": Close,
	strace.Signal: Signal, strace.Exited: Exit, strace.Killed: Killed,
}

var (
	digits      = regexp.MustCompile(`\d+`)
	epollEvent  = regexp.MustCompile(`(EPOLL[A-Z|]+), (?:data=)?(\{[^}]*\}|\w+)`)
	pollEntry   = regexp.MustCompile(`fd=(\d+), r?events=([A-Z|]*)`)
	selectIn    = regexp.MustCompile(`in \[[\d ]*\]`)
	selectOut   = regexp.MustCompile(`out \[[\d ]*\]`)
	timespec    = regexp.MustCompile(`tv_sec=(\d+), tv_([nu])sec=(\d+)`)
	vectorParts = regexp.MustCompile(`iov_len=(\d+)`)
)

// A distiller follows descriptors through a take, so that it can name them.
type distiller struct {
	marks    []time.Time
	names    map[int]string // of those open now that the scene cares about
	owners   map[string]int // of epoll's user data, which need not be the descriptor
	listener int
	made     time.Time    // when the listener was; earlier sockets may have had its number
	epoll    int          // the loop's, as the Go runtime has one of its own
	watched  map[int]bool // by the loop, at any time
	clients  int
	pipes    int
}

func newDistiller(take scene.Take) *distiller {
	d := &distiller{marks: take.Marks, names: map[int]string{1: stdout}, owners: map[string]int{}, epoll: -1, watched: map[int]bool{}}
	made := map[int]time.Time{}
	for _, c := range take.Calls {
		if kinds[c.Name] == Socket {
			made[c.Result] = c.Start
		} else if kinds[c.Name] == Listen {
			d.listener, d.made = c.FD(), made[c.FD()]
		} else if kinds[c.Name] == EpollCtl && strace.Number(c.Arg(2)) == d.listener {
			d.epoll = c.FD()
		}
	}
	for _, c := range take.Calls {
		if kinds[c.Name] == EpollCtl && c.FD() == d.epoll {
			d.watched[strace.Number(c.Arg(2))] = true
		} else if kinds[c.Name] == Select && d.act(c.Start) == scene.Start {
			for _, fd := range numbers(c.Arg(1)) {
				d.watched[fd] = true
			}
		} else if kinds[c.Name] == Poll && d.act(c.Start) == scene.Start {
			for _, m := range pollEntry.FindAllStringSubmatch(c.Arg(0), -1) {
				d.watched[strace.Number(m[1])] = true
			}
		}
	}
	return d
}

// act returns the act that was under way at a moment.
func (d *distiller) act(at time.Time) int {
	after, found := slices.BinarySearchFunc(d.marks, at, time.Time.Compare)
	if found {
		return after
	}
	return max(after-1, 0)
}

// event describes a call, and reports whether it belongs in the story.
func (d *distiller) event(c strace.Call) (Event, bool) {
	e := Event{Kind: kinds[c.Name], Errno: c.Errno, Unfinished: c.Unfinished}
	name := d.names[c.FD()]
	switch e.Kind {
	case Socket:
		name = d.nameIf(c.Result == d.listener && c.Start.Equal(d.made), c.Result, listener)
	case EpollCreate:
		name = d.nameIf(c.Errno == "" && c.Result == d.epoll, c.Result, epoll)
	case Pipe:
		name = d.namePipe(numbers(c.Arg(0)))
	case Accept:
		if name == listener && c.Result >= 0 && d.clients < len(scene.Clients) {
			name = d.nameIf(true, c.Result, scene.Clients[d.clients])
			d.clients++
		}
	case Close:
		delete(d.names, c.FD())
	case Read, Write:
		transfer(&e, c)
	case EpollCtl:
		name = d.names[strace.Number(c.Arg(2))]
		e.Op, e.Edge = strings.TrimPrefix(c.Arg(1), "EPOLL_CTL_"), strings.Contains(c.Arg(3), "EPOLLET")
		if e.Op != "DEL" {
			e.Asked.add(name, c.Arg(3))
		}
		if c.FD() != d.epoll {
			return e, false
		} else if m := epollEvent.FindStringSubmatch(c.Arg(3)); m != nil {
			d.owners[m[2]] = strace.Number(c.Arg(2))
		}
	case EpollWait:
		e.Timeout = timeout(c)
		for _, m := range epollEvent.FindAllStringSubmatch(c.Arg(1), -1) {
			e.Ready.add(d.name(d.owners[m[2]]), m[1])
		}
		return e, name == epoll
	case Select:
		e.Timeout = timeout(c)
		e.Asked = Sets{d.list(c.Arg(1)), d.list(c.Arg(2))}
		e.Ready = Sets{d.list(selectIn.FindString(c.Note)), d.list(selectOut.FindString(c.Note))}
		return e, true
	case Poll:
		e.Timeout, e.Asked, e.Ready = timeout(c), d.polled(c.Arg(0)), d.polled(c.Note)
		return e, e.Asked.size() > 0 // a poll for no events is no wait
	case Signal, Killed:
		e.Op = c.Arg(0)
		return e, e.Kind == Killed || e.Op == "SIGINT"
	case Exit:
		e.Result = c.Result
		return e, d.act(c.Start) == scene.Stop // earlier ones are threads'
	}
	e.FDs = []string{name}
	return e, e.Kind != "" && name != ""
}

func (d *distiller) nameIf(wanted bool, fd int, name string) string {
	if !wanted {
		return ""
	}
	d.names[fd] = name
	return name
}

// namePipe names both ends of a pipe, if the loop watches it.
func (d *distiller) namePipe(ends []int) string {
	if len(ends) != 2 || !d.watched[ends[0]] {
		return ""
	}
	name := wakeup
	if d.pipes++; d.pipes > 1 {
		name += strconv.Itoa(d.pipes)
	}
	d.names[ends[0]], d.names[ends[1]] = name, name+writeEnd
	return name
}

func (d *distiller) name(fd int) string { return cmp.Or(d.names[fd], fmt.Sprint("fd", fd)) }

func (d *distiller) list(set string) []string {
	var names []string
	for _, fd := range numbers(set) {
		names = append(names, d.name(fd))
	}
	slices.SortFunc(names, byRank)
	return names
}

func (d *distiller) polled(entries string) (s Sets) {
	for _, m := range pollEntry.FindAllStringSubmatch(entries, -1) {
		s.add(d.name(strace.Number(m[1])), m[2])
	}
	return s
}

func transfer(e *Event, c strace.Call) {
	e.Result = max(c.Result, 0)
	if c.Name == "writev" || c.Name == "sendmsg" {
		for _, m := range vectorParts.FindAllStringSubmatch(c.Arg(1), -1) {
			e.Size += strace.Number(m[1])
		}
		e.Size = max(e.Size, e.Result) // strace leaves out the end of a long vector
	} else if e.Kind == Write {
		e.Size = strace.Number(c.Arg(2))
	}
	if data := c.Data(); len(data) <= maxData && len(data) == max(e.Size, e.Result) {
		quoted := strconv.QuoteToASCII(string(data))
		e.Data = quoted[1 : len(quoted)-1]
	}
}

// timeout returns what goes in [Event.Timeout]. Strace prints an epoll_wait's
// as the call returns, so it shows none for a call that never does.
func timeout(c strace.Call) *int {
	arg := c.Arg(timeoutArg(c))
	if m := timespec.FindStringSubmatch(arg); m != nil {
		limit, _ := time.ParseDuration(m[1] + "s" + m[3] + m[2] + "s") // the pattern admits only digits
		return new(int(limit.Round(time.Millisecond).Milliseconds()))
	}
	if arg == "NULL" {
		return new(forEver)
	}
	if ms, err := strconv.Atoi(arg); err == nil {
		return new(max(ms, forEver))
	}
	return nil
}

func numbers(text string) []int {
	var all []int
	for _, n := range digits.FindAllString(text, -1) {
		all = append(all, strace.Number(n))
	}
	return all
}
