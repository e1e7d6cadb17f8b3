package recording

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"eventloop/docs/kit/kernel"
)

// mostBytes is how much of a buffer is shown.
const mostBytes = 64

// frame draws the kernel as it is after c.
func (n *Narrator) frame(state kernel.State, c *kernel.Call) Frame {
	for _, d := range state.Descriptors {
		n.name(d.FD, nameOf(d))
	}
	named := func(fd int) bool {
		return fd == c.FD || c.Name == "accept" && fd == c.Result ||
			slices.ContainsFunc(c.Watch, func(e kernel.Event) bool { return e.FD == fd })
	}
	var k Kernel
	var crowd []int
	for _, d := range state.Descriptors {
		switch {
		case d.Client == Idle:
			crowd = append(crowd, d.FD)
		case d.Kind == kernel.KindEpoll || d.Kind == kernel.KindKqueue || d.Kind == kernel.KindPort:
			k.Watcher = &Watcher{Name: string(d.Kind), Kept: true, Interests: n.rows(d.Interests), Ready: n.list(d.ReadyList)}
		case d.FD > 2 && d.Kind != kernel.KindNull && d.Kind != kernel.KindPipeWriter:
			k.Descriptors = append(k.Descriptors, describe(d, n.Name(d.FD), named(d.FD)))
		}
	}
	if len(crowd) > 0 {
		k.Descriptors = append(k.Descriptors, Descriptor{
			Name: Crowd(len(crowd)), FD: fmt.Sprint(crowd[0], "–", crowd[len(crowd)-1]),
			Named: slices.ContainsFunc(crowd, named), Note: "their buffers are empty",
		})
	}
	if k.Watcher == nil && n.selects != "" {
		k.Watcher = &Watcher{Name: n.selects}
	}
	for _, call := range append(slices.Clip(n.asleep), c) {
		if call.Waits && call.FD < 0 {
			n.selects = call.Name
			k.Watcher = &Watcher{Name: call.Name, Interests: n.rows(call.Watch)}
			for _, row := range n.rows(call.Ready) {
				k.Watcher.Ready = append(k.Watcher.Ready, row.Name)
			}
		}
	}
	return Frame{Counts: n.counts, Kernel: k}
}

func nameOf(d kernel.Descriptor) string {
	switch {
	case d.FD <= 2:
		return [...]string{"stdin", "stdout", "stderr"}[d.FD]
	case d.Kind == kernel.KindPipeReader, d.Kind == kernel.KindPipeWriter:
		return "pipe"
	}
	return cmp.Or(d.Client, string(d.Kind))
}

func describe(d kernel.Descriptor, name string, named bool) Descriptor {
	// A socket nearly always has room, so that is not worth a mark.
	shown := Descriptor{Name: name, FD: strconv.Itoa(d.FD), Named: named, Ready: mask(d.Ready & kernel.In)}
	switch d.Kind {
	case kernel.KindListener:
		var queued []Row
		for _, each := range d.Backlog {
			name := cmp.Or(each.Client, "a client")
			if len(each.Receive.Data) > 0 {
				name += " “" + buffer(each.Receive).Text + "”"
			}
			queued = append(queued, Row{Name: name})
		}
		shown.Listens, shown.Backlog = true, Names(queued)
	case kernel.KindConnection:
		shown.Receive, shown.Send = buffer(d.Receive), buffer(d.Send)
		if d.Ready&kernel.Failed != 0 {
			shown.Note = "reset by the client"
		} else if d.Ready&kernel.PeerClosed != 0 {
			shown.Note = "end of file has arrived"
		}
	case kernel.KindPipeReader, kernel.KindPair:
		shown.Receive = buffer(d.Receive)
	}
	return shown
}

func buffer(b kernel.Buffer) *Buffer {
	return &Buffer{Show(b.Data[:min(len(b.Data), mostBytes)]), len(b.Data), b.Size}
}

// Show gives each byte one character, so that a buffer's text is as long as its contents.
func Show(data []byte) string {
	var text strings.Builder
	for _, b := range data {
		switch {
		case b == '\n':
			text.WriteRune('↵')
		case b < ' ' || b > '~':
			text.WriteRune('·')
		default:
			text.WriteByte(b)
		}
	}
	return text.String()
}

// Crowd names some idle clients.
func Crowd(count int) string { return strconv.Itoa(count) + " " + Idle }

// Names returns the names of rows, with each run of idle clients as one.
func Names(rows []Row) (names []string) {
	for _, row := range Fold(rows) {
		names = append(names, row.Name)
	}
	return names
}

// Fold makes one row of each run of idle clients whose rows are alike.
func Fold(rows []Row) (folded []Row) {
	for i := 0; i < len(rows); {
		row, run := rows[i], 1
		if row.Name == Idle {
			for i+run < len(rows) && rows[i+run] == row {
				run++
			}
			row.Name = Crowd(run)
		}
		folded, i = append(folded, row), i+run
	}
	return folded
}

func (n *Narrator) rows(events []kernel.Event) []Row {
	rows := make([]Row, len(events))
	for i, e := range events {
		rows[i] = Row{n.Name(e.FD), mask(e.Events)}
	}
	return Fold(rows)
}

func (n *Narrator) list(fds []int) []string {
	var rows []Row
	for _, fd := range fds {
		rows = append(rows, Row{Name: n.Name(fd)})
	}
	return Names(rows)
}

func mask(events kernel.Events) string {
	const broken = kernel.Failed | kernel.HungUp
	text := Mask(events&(kernel.In|broken) != 0, events&kernel.Out != 0)
	if events&kernel.Edge != 0 {
		text += ", edge"
	}
	return text
}
