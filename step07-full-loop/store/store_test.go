package store

import (
	"bytes"
	"errors"
	"maps"
	"math/rand/v2"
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
			key := strconv.Itoa(random.IntN(6000)) // enough for keys to collide and shards to grow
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
	random := rand.New(rand.NewPCG(3, 4))
	s, key := New(), []byte("list")
	var model []string
	for step := range 3000 {
		growing, end := step/500%2 == 0, End(random.IntN(2))
		if pushing := (random.IntN(4) > 0) == growing; pushing {
			_, _ = s.Push(key, end, []byte(strconv.Itoa(step)))
			model = slices.Insert(model, int(end)*len(model), strconv.Itoa(step))
		} else if got, found, _ := s.Pop(key, end); found {
			i := int(end) * (len(model) - 1)
			if got != model[i] {
				t.Fatalf("step %d: popped %s, want %s", step, got, model[i])
			}
			model = slices.Delete(model, i, i+1)
		}
		if got := contents(s)["list"].List; !slices.Equal(got, model) || s.Exists(key) != (len(model) > 0) {
			t.Fatalf("step %d: got %v, want %v", step, got, model)
		}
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

func TestPatternsMatchAsInRedis(t *testing.T) {
	names := []string{"", "a", "ab", "abab", "b", "*", "]"}
	for pattern, want := range map[string]string{
		"*": ",a,ab,abab,b,*,]", "a*": "a,ab,abab", "*ab": "ab,abab", "a*a*b": "abab", "?": "a,b,*,]",
		"[b-a]": "a,b", "[^a]": "b,*,]", `\*`: "*", `[\]]`: "]", "[a": "a", "[]": "", "A": "",
	} {
		got := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !Match([]byte(pattern), []byte(name)) })
		if strings.Join(got, ",") != want {
			t.Errorf("%s matches %q, want %s", pattern, got, want)
		}
	}
}

func TestManyStarsAreNotExponential(t *testing.T) {
	if Match([]byte(strings.Repeat("a*", 200)+"b"), []byte(strings.Repeat("a", 2000))) {
		t.Error("it matched")
	}
}
