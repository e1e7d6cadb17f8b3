package story

import (
	"cmp"
	"slices"
	"strings"

	"eventloop/docs/kit/recording"
	"eventloop/docs/lab/internal/scene"
)

// Sets are descriptors, sorted by direction.
type Sets struct {
	Read  []string `json:"read,omitempty"`
	Write []string `json:"write,omitempty"`
}

func (s Sets) size() int { return len(s.Read) + len(s.Write) }

func (s Sets) names() []string {
	names := slices.Concat(s.Read, s.Write)
	slices.SortFunc(names, byRank)
	return slices.Compact(names)
}

func (s Sets) mask(name string) string {
	return recording.Mask(slices.Contains(s.Read, name), slices.Contains(s.Write, name))
}

func (s *Sets) include(name string, writing bool) {
	set := &s.Read
	if writing {
		set = &s.Write
	}
	if i, found := slices.BinarySearchFunc(*set, name, byRank); !found {
		*set = slices.Insert(*set, i, name)
	}
}

// byRank puts the server's own descriptors first, then clients as they arrived.
func byRank(a, b string) int {
	return cmp.Or(slices.Index(scene.Clients, a)-slices.Index(scene.Clients, b), strings.Compare(a, b))
}

func (s *Sets) add(name, pollFlags string) {
	// As in the lesson's poller, failure and hang-up wake a reader.
	has := func(flag string) bool { return strings.Contains(pollFlags, flag) }
	if has("POLLIN") || has("POLLHUP") || has("POLLERR") {
		s.Read = append(s.Read, name)
	}
	if has("POLLOUT") {
		s.Write = append(s.Write, name)
	}
}
