package fileevent

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/kit/steptest"
	"eventloop/step05-file-events/poller"
)

// A fakeKernel holds the table to the Poller contract, and refuses on demand.
type fakeKernel struct {
	poller.Poller
	t        *testing.T
	interest map[int]poller.Mask
	refuse   bool
}

func (k *fakeKernel) Update(fd int, from, to poller.Mask) error {
	if from != k.interest[fd] || from|to == poller.None {
		k.t.Fatalf("Update(%d, %v, %v) while watching for %v", fd, from, to, k.interest[fd])
	}
	if k.refuse {
		return errors.New("refused")
	}
	k.interest[fd] = to
	return nil
}

func (k *fakeKernel) Wait(time.Duration) ([]poller.Fired, error) { return nil, nil }

func TestTheMapIsEmptyAfter10000AddsAndRemoves(t *testing.T) {
	table := New(&fakeKernel{t: t, interest: map[int]poller.Mask{}})
	for fd := range 10_000 {
		steptest.Must(t, table.Add(fd, both, func(int) {}))
	}
	for fd := range 10_000 {
		table.Remove(fd, poller.Readable)
		table.Remove(fd, poller.Writable)
	}
	if len(table.events) != 0 {
		t.Errorf("the map still has %d entries", len(table.events))
	}
}

// A model says what the table should hold, in the plainest way.
type model struct {
	table  *Table
	kernel *fakeKernel
	random *rand.Rand

	names  [6][2]string // by descriptor: the read and write callbacks
	gone   [6]bool      // unregistered at some time since the last Wait
	called []string
	serial int
}

// change makes one random change to both. Callbacks make more.
func (m *model) change() {
	fd, mask, name := m.random.IntN(len(m.names)), poller.Mask(1+m.random.IntN(3)), ""
	if m.random.IntN(2) == 0 {
		m.table.Remove(fd, mask)
	} else {
		m.serial++
		name = fmt.Sprint("callback ", m.serial)
		m.kernel.refuse = m.random.IntN(8) == 0
		err := m.table.Add(fd, mask, func(int) {
			m.called = append(m.called, name)
			m.change()
		})
		if m.kernel.refuse = false; err != nil {
			return
		}
	}
	for side := range 2 {
		if mask&(1<<side) != 0 {
			m.names[fd][side] = name
		}
	}
	m.gone[fd] = m.gone[fd] || m.mask(fd) == poller.None
}

func (m *model) mask(fd int) (mask poller.Mask) {
	for side, name := range m.names[fd] {
		if name != "" {
			mask |= 1 << side
		}
	}
	return mask
}

func TestTableMatchesAModel(t *testing.T) {
	for seed := range uint64(50) {
		kernel := &fakeKernel{t: t, interest: map[int]poller.Mask{}}
		m := &model{table: New(kernel), kernel: kernel, random: rand.New(rand.NewPCG(seed, 0))}
		for range 50 {
			m.change()
			_, err := m.table.Wait(0)
			steptest.Must(t, err)
			registered := 0
			for fd := range m.names {
				want := m.mask(fd)
				if m.gone[fd] = want == poller.None; !m.gone[fd] {
					registered++
				}
				if m.table.Mask(fd) != want || kernel.interest[fd] != want {
					t.Fatalf("seed %d: descriptor %d is %v in the table and %v in the kernel, want %v",
						seed, fd, m.table.Mask(fd), kernel.interest[fd], want)
				}
			}
			if m.table.Len() != registered {
				t.Fatalf("seed %d: Len is %d, want %d", seed, m.table.Len(), registered)
			}
			for range 6 {
				fd, side := m.random.IntN(len(m.names)), m.random.IntN(2)
				var want []string
				if name := m.names[fd][side]; name != "" && !m.gone[fd] {
					want = []string{name}
				}
				m.called = nil
				m.table.Dispatch([]poller.Fired{{FD: fd, Mask: 1 << side}})
				if diff := cmp.Diff(want, m.called); diff != "" {
					t.Fatalf("seed %d: callbacks (-want +got):\n%s", seed, diff)
				}
			}
		}
	}
}
