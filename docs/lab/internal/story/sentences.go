package story

import (
	"strings"

	"eventloop/docs/kit/recording"
	"eventloop/docs/lab/internal/scene"
)

func (e Event) gist() recording.Gist {
	g := recording.Gist{
		Name: string(e.Kind), Who: person(e.FDs), Mask: e.Asked.mask(e.fd()), Op: e.Op, Size: e.Size, Result: e.Result,
		Waits: e.waits(), Timeout: e.timeout(), Slept: e.Slept, Again: e.Errno == "EAGAIN" || e.Kind == Spin,
	}
	if ready := e.Ready.names(); e.waits() {
		g.Size, g.Result = e.Asked.size(), len(ready)
		if len(ready) == 1 {
			g.Who, g.Mask = person(ready), e.Ready.mask(ready[0])
		}
	}
	return g
}

func (e Event) mood() recording.Mood {
	switch e.Kind {
	case Signal:
		return recording.Notified
	case Exit, Killed:
		return recording.Ended
	}
	return e.gist().Mood()
}

// sentence says what a finished call means, in the 48 columns that [Story.Text] has for it.
func (e Event) sentence() string {
	g := e.gist()
	if e.Errno != "" && !g.Again {
		return "The call fails."
	} else if says := g.Says(); says != "" {
		return says
	}
	switch e.Kind {
	case Accept:
		return e.acceptSentence(g.Who)
	case Read:
		if e.Slept {
			return "Wakes, with bytes from " + g.Who + "."
		}
		return "Reads from " + g.Who + "."
	case Write:
		return e.writeSentence(g.Who)
	case Close:
		if isClient(e.fd()) {
			return "Hangs up on " + g.Who + "."
		}
		return "Tidies up."
	case Spin:
		return "Spins: " + recording.Plural(e.Count, "call") + " for nothing."
	case More:
		return "Left out: " + recording.Plural(e.Count, "call") + " more in this act."
	case Signal:
		return "The signal arrives."
	case Exit:
		return "Exits of its own accord."
	}
	return "Dies on the spot, with no chance to tidy up."
}

func (e Event) acceptSentence(who string) string {
	switch {
	case e.Count > 1:
		return "Takes " + who + " from the backlog, one by one."
	case e.Slept:
		return "Wakes, and takes " + who + " from the backlog."
	}
	return "Takes " + who + " from the backlog."
}

func (e Event) writeSentence(who string) string {
	switch {
	case e.fd() == stdout && e.Act != scene.Quiet:
		return "Prints a line."
	case e.fd() == stdout:
		return "The timer's callback prints a line."
	case e.Slept:
		return "Wakes: the write has finished at last."
	}
	return "Writes to " + who + ", and it all fits."
}

// stillSentence is for an act that the call slept right through.
func (e Event) stillSentence() string {
	if e.waits() {
		return "Still asleep, and using no CPU."
	}
	return "Still asleep, and deaf to all but " + person(e.FDs) + "."
}

// person names descriptors as a sentence would.
func person(names []string) string {
	switch {
	case len(names) != 1:
		return recording.Plural(len(names), "client")
	case strings.HasPrefix(names[0], wakeup):
		return recording.ThePipe
	case isIdler(names[0]):
		return names[0]
	case isClient(names[0]):
		return strings.ToUpper(names[0][:1]) + names[0][1:]
	}
	return "the " + names[0]
}
