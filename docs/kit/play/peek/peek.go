// Package peek reads the map, the timer list and the inbox of a running lesson.
//
// The playground's build has the lesson's methods call [Note]. The fields are
// private, so they are read by reflection. If a reader has renamed one, that
// part of the picture is left out.
package peek

import (
	"cmp"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"

	"eventloop/docs/kit/recording"
)

// noted holds the latest value of each type.
var noted []reflect.Value

// Note remembers a pointer to one of the program's structures.
func Note[T any](structure *T) {
	v := reflect.ValueOf(structure).Elem()
	noted = append(slices.DeleteFunc(noted, func(old reflect.Value) bool { return old.Type() == v.Type() }), v)
}

// find returns the value at a path such as "Table.events", or the zero Value.
func find(path string) reflect.Value {
	typeName, fields, _ := strings.Cut(path, ".")
	for _, v := range noted {
		if v.Type().Name() == typeName {
			return field(v, fields)
		}
	}
	return reflect.Value{}
}

func field(v reflect.Value, path string) reflect.Value {
	for name := range strings.SplitSeq(path, ".") {
		if v = reflect.Indirect(v); v.Kind() != reflect.Struct {
			return reflect.Value{}
		}
		f, exists := v.Type().FieldByName(name)
		if !exists {
			return reflect.Value{}
		}
		v, _ = v.FieldByIndexErr(f.Index) // zero, if it is behind a nil pointer
	}
	return v
}

// Program is what the program holds. A part that it does not have is nil.
type Program struct {
	Owed   []recording.Row `json:"owed,omitzero"` // bytes that echo has read, and not yet written
	Map    []Entry         `json:"map,omitzero"`
	Timers []Timer         `json:"timers,omitzero"`
	Inbox  []Func          `json:"inbox,omitzero"`
	Hook   *Func           `json:"hook,omitempty"` // what runs before sleep
}

// A Func is a callback. If it has no name of its own, File and Line say where it is written.
type Func = recording.Place

// An Entry is one key of the map.
type Entry struct {
	FD      int    `json:"fd"`
	Name    string `json:"name"`
	OnRead  *Func  `json:"onRead,omitempty"`
	OnWrite *Func  `json:"onWrite,omitempty"`
}

// A Timer is one node of the list.
type Timer struct {
	ID    int     `json:"id"`
	When  float64 `json:"when"` // in milliseconds from the start
	Every float64 `json:"every,omitempty"`
	Fire  *Func   `json:"fire"`
	Owner string  `json:"owner,omitempty"`
}

// Read looks at the program, which must not be running. Name names a descriptor.
func Read(name func(fd int) string) Program {
	var p Program
	owners := p.readClients(name)
	if events := find("Table.events"); events.Kind() == reflect.Map {
		p.readMap(events, name)
	}
	if ring := find("List.ring"); ring.Kind() == reflect.Struct {
		p.readTimers(ring, owners)
	}
	if queue := find("Loop.inbox.queue"); queue.Kind() == reflect.Slice {
		p.Inbox = []Func{}
		for i := range queue.Len() {
			p.Inbox = append(p.Inbox, *cmp.Or(function(queue.Index(i)), &Func{}))
		}
	}
	p.Hook = function(find("Loop.beforeSleep"))
	return p
}

// An owner is a client that has a timer.
type owner struct {
	timer uintptr
	name  string
}

func (p *Program) readClients(name func(int) string) (owners []owner) {
	clients := find("server.clients")
	if clients.Kind() != reflect.Map {
		return nil
	}
	for _, e := range sorted(clients) {
		if owed := field(e.value, "owed"); owed.IsValid() && owed.Type() == reflect.TypeFor[[]byte]() {
			p.Owed = append(p.Owed, recording.Row{Name: name(e.fd), Value: recording.Show(owed.Bytes())})
		}
		if timer := field(e.value, "timer"); timer.Kind() == reflect.Pointer {
			owners = append(owners, owner{timer.Pointer(), name(e.fd)})
		}
	}
	p.Owed = recording.Fold(p.Owed)
	return owners
}

func (p *Program) readMap(events reflect.Value, name func(int) string) {
	p.Map = []Entry{}
	crowd, at := 0, 0
	for _, e := range sorted(events) {
		if name(e.fd) == recording.Idle {
			if crowd++; crowd > 1 {
				p.Map[at].Name = recording.Crowd(crowd)
				continue
			}
			at = len(p.Map)
		}
		p.Map = append(p.Map, Entry{e.fd, name(e.fd), function(field(e.value, "onRead")), function(field(e.value, "onWrite"))})
	}
}

func (p *Program) readTimers(ring reflect.Value, owners []owner) {
	const most = 10_000 // in case an edit has broken the ring
	p.Timers = []Timer{}
	crowd, node := 0, field(ring, "next")
	for range most {
		if node.Kind() != reflect.Pointer || node.IsNil() || node.Pointer() == ring.Addr().Pointer() {
			return
		}
		t := Timer{When: milliseconds(field(node, "when"))}
		if i := slices.IndexFunc(owners, func(o owner) bool { return o.timer == node.Pointer() }); i >= 0 {
			t.Owner = owners[i].name
		}
		if last := len(p.Timers) - 1; t.Owner == recording.Idle && crowd > 0 && p.Timers[last].When == t.When {
			crowd++
			p.Timers[last].Owner = recording.Crowd(crowd)
		} else {
			if crowd = 0; t.Owner == recording.Idle {
				crowd = 1
			}
			if id := field(node, "id"); id.CanUint() {
				t.ID = int(id.Uint())
			}
			t.Every, t.Fire = milliseconds(field(node, "event.Every")), function(field(node, "event.Fire"))
			p.Timers = append(p.Timers, t)
		}
		node = field(node, "next")
	}
}

// milliseconds reads a time.Duration, to one decimal place.
func milliseconds(v reflect.Value) float64 {
	if !v.CanInt() {
		return 0
	}
	return float64(time.Duration(v.Int()).Round(100*time.Microsecond)) / float64(time.Millisecond)
}

type element struct {
	fd    int
	value reflect.Value
}

func sorted(byDescriptor reflect.Value) (elements []element) {
	for each := byDescriptor.MapRange(); each.Next() && each.Key().CanInt(); {
		elements = append(elements, element{int(each.Key().Int()), each.Value()})
	}
	slices.SortFunc(elements, func(a, b element) int { return a.fd - b.fd })
	return elements
}

func function(v reflect.Value) *Func {
	if v.Kind() != reflect.Func || v.IsNil() {
		return nil
	}
	f := runtime.FuncForPC(v.Pointer())
	named := &Func{Func: recording.FuncName(f.Name())}
	if strings.HasPrefix(named.Func, "func in ") {
		named.File, named.Line = f.FileLine(f.Entry())
		named.File = strings.TrimPrefix(named.File, "eventloop/")
	}
	return named
}
