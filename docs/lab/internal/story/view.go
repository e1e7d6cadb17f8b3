package story

import (
	"maps"
	"slices"
	"strings"

	"eventloop/docs/kit/recording"
	"eventloop/docs/lab/internal/scene"
)

// Recording returns the story in the viewer's format. Strace does not see into
// the kernel, so its picture has no buffers: only what the calls imply.
func (s Story) Recording(origin string) recording.Recording {
	r := recording.Recording{Title: s.Title, Origin: origin}
	var counts recording.Counts
	act, states := -1, map[string]string{}
	for _, f := range s.Frames {
		maps.Copy(states, f.Changes)
		counts.Handed += f.Handed
		counts.Add(f.Mood, f.Calls)
		frame := recording.Frame{Mood: f.Mood, Call: f.Call, Result: f.Result, Says: f.Sentence, Counts: counts, Kernel: s.kernel(f, states)}
		if f.Act != act {
			act, frame.Act = f.Act, scene.Acts[f.Act]
		}
		r.Frames = append(r.Frames, frame)
	}
	return r
}

func (s Story) kernel(f Frame, states map[string]string) (k recording.Kernel) {
	var backlog, ready, interests []recording.Row
	crowd := recording.Descriptor{}
	idlers := 0
	for _, name := range s.Descriptors {
		state, named, shown := states[name], slices.Contains(f.Named, name), name
		if isIdler(name) {
			shown = recording.Idle
		}
		switch state {
		case "", "closed":
			continue
		case "queued":
			backlog = append(backlog, recording.Row{Name: shown})
			continue
		case "read", "write", "read+write":
			interests = append(interests, recording.Row{Name: shown, Value: state})
		}
		if f.Ready[name] != "" {
			ready = append(ready, recording.Row{Name: shown})
		}
		if isIdler(name) {
			idlers++
			crowd = recording.Descriptor{Name: recording.Crowd(idlers), Named: named || crowd.Named}
		} else {
			k.Descriptors = append(k.Descriptors, recording.Descriptor{Name: name, Named: named, Ready: f.Ready[name], Listens: name == listener})
		}
	}
	if idlers > 0 {
		k.Descriptors = append(k.Descriptors, crowd)
	}
	if at := slices.IndexFunc(k.Descriptors, func(d recording.Descriptor) bool { return d.Listens }); at >= 0 {
		k.Descriptors[at].Backlog = recording.Names(backlog)
	}
	if s.waitsWith != "" && len(interests) > 0 {
		name := strings.TrimSuffix(string(s.waitsWith), "_wait")
		k.Watcher = &recording.Watcher{Name: name, Kept: s.waitsWith == EpollWait, Interests: recording.Fold(interests), Ready: recording.Names(ready)}
	}
	return k
}
