package store

import (
	"bytes"
	"errors"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

type record struct {
	Value    string
	List     []string
	Deadline int64
}

// contents reads the whole store through its methods.
func contents(s *Store) map[string]record {
	all := map[string]record{}
	for _, key := range s.Keys([]byte("*")) {
		var r record
		value, _, _ := s.Get(key)
		r.Value = string(value)
		list, _ := s.List(key)
		for i := range list.Len() {
			r.List = append(r.List, list.At(i))
		}
		r.Deadline, _ = s.Deadline(key)
		all[string(key)] = r
	}
	return all
}

func sweepAll(s *Store) {
	for seen := 1; seen > 0; {
		seen, _ = s.Sweep()
	}
}

// change does one random thing to a key, and returns what the key should then
// hold. The zero record is no key.
func change(random *rand.Rand, s *Store, key []byte, r record) record {
	value, deadline := strconv.Itoa(random.IntN(200)), s.Now()+random.Int64N(4)
	value = strings.Repeat(value, 1+500*random.IntN(2)) // both sides of maxPacked
	switch random.IntN(8) {
	case 0:
		s.Set(key, []byte(value), NoDeadline)
		return record{Value: value}
	case 1:
		s.Set(key, []byte(value), deadline)
		return record{Value: value, Deadline: deadline}
	case 2:
		s.Set(key, []byte(value), KeepDeadline)
		return record{Value: value, Deadline: r.Deadline}
	case 3:
		s.Delete(key)
		return record{}
	case 4:
		s.SetDeadline(key, deadline)
		r.Deadline = deadline
	case 5, 6:
		if _, err := s.Push(key, Right, []byte(value)); !errors.Is(err, ErrWrongType) {
			r.List = append(r.List, value)
		}
	default:
		if _, found, _ := s.Pop(key, Left); found {
			r.List = r.List[1:]
		}
	}
	return r
}

func TestTheStoreAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	s, model := New(), map[string]record{}
	for now := int64(1); now <= 12; now++ {
		s.SetNow(now)
		maps.DeleteFunc(model, func(_ string, r record) bool { return r.Deadline != NoDeadline && r.Deadline < now })
		for range 8000 {
			key := strconv.Itoa(random.IntN(12_000)) // enough for keys to collide and shards to grow
			if model[key] = change(random, s, []byte(key), model[key]); model[key].Value == "" && len(model[key].List) == 0 {
				delete(model, key)
			}
		}
		if now%3 != 0 {
			continue
		}
		if got := contents(s); !maps.EqualFunc(model, got, func(a, b record) bool {
			return a.Value == b.Value && a.Deadline == b.Deadline && slices.Equal(a.List, b.List)
		}) {
			t.Fatalf("at %d (-model +store):\n%s", now, cmp.Diff(model, got, cmpopts.EquateEmpty()))
		}
		if sweepAll(s); s.Len() != len(model) {
			t.Fatalf("at %d: %d keys after a sweep, want %d", now, s.Len(), len(model))
		}
	}
}

func TestAListAgreesWithASlice(t *testing.T) {
	t.Run("of many blocks", func(t *testing.T) { listAgrees(t, "list", 500) })
	t.Run("that is often short", func(t *testing.T) { listAgrees(t, "list", 7) })
	t.Run("under a long key", func(t *testing.T) { listAgrees(t, strings.Repeat("k", maxPacked), 7) })
}

// listAgrees grows a list for some steps, shrinks it for as many, and so on.
func listAgrees(t *testing.T, name string, steps int) {
	t.Helper()
	random := rand.New(rand.NewPCG(3, 4))
	s, key := New(), []byte(name)
	var model []string
	for step := range 3000 {
		growing, end := step/steps%3 == 0, End(random.IntN(2))
		if pushing := (random.IntN(4) > 0) == growing; pushing {
			value := strings.Repeat(strconv.Itoa(step), []int{0, 1, 1, 50, 50, 50, 500}[random.IntN(7)]*steps/500+random.IntN(2)*random.IntN(20))
			if step%200 == 0 {
				value = strings.Repeat("x", 70_000)
			}
			_, _ = s.Push(key, end, []byte(value))
			model = slices.Insert(model, int(end)*len(model), value)
		} else if got, found, _ := s.Pop(key, end); found {
			i := int(end) * (len(model) - 1)
			if got != model[i] {
				t.Fatalf("step %d: popped %s, want %s", step, got, model[i])
			}
			model = slices.Delete(model, i, i+1)
		}
		list, _ := s.List(key)
		if list.Len() != len(model) || s.Exists(key) != (len(model) > 0) {
			t.Fatalf("step %d: %d elements, want %d", step, list.Len(), len(model))
		} else if len(model) > 0 {
			first := random.IntN(len(model))
			last := first + random.IntN(len(model)-first)
			if !slices.EqualFunc(slices.Collect(list.Range(first, last)), model[first:last+1],
				func(a []byte, b string) bool { return string(a) == b }) {
				t.Fatalf("step %d: elements %d to %d are wrong", step, first, last)
			}
		}
	}
}

func TestAShortListHasNoPointersAndIsNotAString(t *testing.T) {
	s, key := New(), []byte("k")
	longest := make([]byte, maxShort-1)
	_, _ = s.Push(key, Right, longest)
	if s.Boxed() != 0 {
		t.Error("it is boxed")
	}
	s.Set(key, make([]byte, maxShort), NoDeadline) // as many bytes as the list had
	if got := s.Type(key); got != "string" {
		t.Errorf("after Set, it is a %s", got)
	}
	s.Delete(key)
	_, _ = s.Push(key, Right, longest)
	s.SetDeadline(key, 5)
	_, _ = s.Push(key, Left, nil) // one byte too many
	if diff := cmp.Diff(map[string]record{"k": {List: []string{"", string(longest)}, Deadline: 5}}, contents(s)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSweepWorksInSmallStepsAndGivesMemoryBack(t *testing.T) {
	const count = 20_000
	s := New()
	for i := range count {
		s.Set([]byte(strconv.Itoa(i)), nil, 100)
	}
	s.SetNow(40)
	if diff := cmp.Diff(ExpiryStats{Expiring: count, AverageTTL: 60}, s.ExpiryStats()); diff != "" {
		t.Errorf("before (-want +got):\n%s", diff)
	}
	if seen, _ := s.Sweep(); seen != 0 {
		t.Errorf("with nothing due, Sweep looked at %d keys", seen)
	}
	s.SetNow(101)
	if _, removed := s.Sweep(); removed == 0 || removed > count/100 {
		t.Errorf("one step removed %d of %d keys", removed, count)
	}
	sweepAll(s)
	if diff := cmp.Diff(ExpiryStats{Expired: count}, s.ExpiryStats()); diff != "" {
		t.Errorf("after (-want +got):\n%s", diff)
	}
	if size := len(s.shards[0].slots); size > minSlots {
		t.Errorf("an empty shard keeps %d slots", size)
	}
}

func TestOverwritingAndDeletingLeaveLittleWaste(t *testing.T) {
	s, key := New(), []byte("k")
	for i := range 10_000 {
		s.Set(key, make([]byte, i%(2*maxPacked)), NoDeadline)
		if i%7 == 0 {
			s.Delete(key)
		}
	}
	if sh, _ := s.locate(key); sh.saved > 4096 || len(sh.pages) > 1 || len(sh.boxed) > 100 {
		t.Errorf("one key takes %d bytes, in %d pages and %d entries", sh.saved, len(sh.pages), len(sh.boxed))
	}
}

func TestAShardOfManyPagesKeepsItsValuesAsItGrowsAndIsCompacted(t *testing.T) {
	s, want := New(), map[string]record{}
	for i := 0; len(want) < 200; i++ {
		if sh, _ := s.locate([]byte(strconv.Itoa(i))); sh == &s.shards[0] {
			want[strconv.Itoa(i)] = record{}
		}
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 5 {
		for _, key := range slices.Sorted(maps.Keys(want)) {
			want[key] = record{Value: strings.Repeat(key, maxPacked)[:random.IntN(maxPacked*5/4)]}
			s.Set([]byte(key), []byte(want[key].Value), NoDeadline)
		}
		if diff := cmp.Diff(want, contents(s)); diff != "" {
			t.Fatalf("(-want +got):\n%s", diff)
		}
	}
	if pages := len(s.shards[0].pages); pages < 3 || pages > 10 {
		t.Errorf("about 80 KiB takes %d pages", pages)
	}
}

func TestALargeValueIsNeverChangedInPlace(t *testing.T) {
	s, key, list, value := New(), []byte("k"), []byte("l"), bytes.Repeat([]byte("a"), Large)
	s.Set(key, value, NoDeadline)
	_, _ = s.Push(list, Right, value)
	held, _, _ := s.Get(key)
	clear(value)
	s.Set(key, value, NoDeadline)
	if popped, _, _ := s.Pop(list, Left); held[0] != 'a' || popped[0] != 'a' {
		t.Errorf("the string starts with %q, and the element with %q", held[0], popped[0])
	}
}

func TestScanGivesEachLastingKeyOnceWhileOthersComeAndGo(t *testing.T) {
	s, want := New(), []string{}
	for i := range 5000 {
		want = append(want, "lasting"+strconv.Itoa(i))
		s.Set([]byte(want[i]), nil, NoDeadline)
	}
	var got []string
	for cursor, calls := uint64(0), 0; cursor != 0 || calls == 0; calls++ {
		var keys [][]byte
		if keys, cursor = s.Scan(cursor, 100, []byte("lasting*")); len(keys) > 200 {
			t.Fatalf("one call gave %d keys", len(keys))
		}
		for _, key := range keys {
			got = append(got, string(key))
		}
		for i := range 100 {
			s.Set([]byte(strconv.Itoa(100*calls+i)), nil, NoDeadline)
			s.Delete([]byte(strconv.Itoa(50*calls + i/2)))
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))) {
		t.Errorf("got %d keys, not the %d that lasted", len(got), len(want))
	}
}

func TestTheEmptyKeyCanHoldTheEmptyString(t *testing.T) {
	s := New()
	s.Set(nil, nil, NoDeadline)
	if value, found, _ := s.Get([]byte{}); !found || value == nil {
		t.Error("it is missing")
	}
}

func TestPrefetchTakesAnyKeysAndChangesNothing(t *testing.T) {
	s := New()
	keys := [][]byte{nil, []byte("missing")}
	s.Set(nil, nil, NoDeadline)
	for i := range prefetchFrom {
		keys = append(keys, []byte(strconv.Itoa(i)))
		s.Set(keys[len(keys)-1], nil, 1)
	}
	s.SetNow(2)
	if allocs := testing.AllocsPerRun(1, func() { s.Prefetch(keys) }); allocs > 0 || s.Len() != prefetchFrom+1 {
		t.Errorf("%v allocations, and %d keys left", allocs, s.Len())
	}
}

func TestPrefetchingGivesEveryKeyInOrder(t *testing.T) {
	keys := bytes.Fields([]byte(strings.Repeat("a b c ", maxPrefetch)))
	if diff := cmp.Diff(keys, slices.Collect(New().Prefetching(keys))); diff != "" {
		t.Error(diff)
	}
}

func TestAListThatShrinksGivesItsMemoryBack(t *testing.T) {
	const lists, pushed, size = 1000, 38, 100
	live := func() int {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int(memory.HeapAlloc)
	}
	for _, end := range []End{Left, Right} {
		for left, most := range map[int]int{1: 400, 4: 1500} { // bytes for each list
			s := New()
			before := live()
			for i := range lists {
				key := []byte(strconv.Itoa(i))
				_, _ = s.Push(key, Right, slices.Repeat([][]byte{make([]byte, size)}, pushed)...)
				for range pushed - left {
					_, _, _ = s.Pop(key, end)
				}
			}
			if each := (live() - before) / lists; each > most || s.Len() != lists {
				t.Errorf("end %d: %d lists of %d bytes take %d each", end, s.Len(), left*size, each)
			}
		}
	}
}

func TestAListsBlocksHaveLittleRoomToSpare(t *testing.T) {
	for _, items := range []int{40, 70, 300, 20_000} {
		var list List
		for range items {
			list.push(Right, []byte("an item."))
		}
		var held int
		for b := list.ends[Left]; b != nil; b = b.next[Right] {
			held += cap(b.data) + 2*cap(b.sizes)
		}
		if held > items*10*5/4 {
			t.Errorf("%d items of 8 bytes hold %d", items, held)
		}
	}
}
