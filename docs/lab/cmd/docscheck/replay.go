package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/term"
)

// quietTime is how long a terminal marked quiet must show nothing new.
const quietTime = 300 * time.Millisecond

// A desk is one page's terminals, by name. The one named "" lasts for a block.
type desk struct {
	dir       string
	scratch   string // where go build works
	ports     ports
	terminals map[string]*terminal
	skipped   map[string]string // why a terminal's command was not started
}

func newDesk(root string) (d *desk, err error) {
	d = &desk{dir: root, terminals: map[string]*terminal{}, skipped: map[string]string{}}
	// Pages build the same programs at once. Working on the file system of
	// .bin lets go rename each into place, so nobody runs half a copy.
	bin := course.Bin(root)
	if err := os.MkdirAll(bin, 0o777); err != nil {
		return nil, err
	}
	if d.ports, err = reservePorts(); err != nil {
		return nil, err
	}
	d.scratch, err = term.MkdirTemp(bin, "docscheck-")
	return d, err
}

func (c *checker) checkTranscripts(ctx context.Context, page *manuscript.Page, r *report) error {
	var transcripts []transcript
	for _, b := range page.Blocks() {
		if b.Language != "console" {
			continue
		}
		t, err := parseTranscript(b)
		if err != nil {
			r.fail(b.Line, "%v", err)
			return nil
		}
		transcripts = append(transcripts, t)
	}
	if c.static || len(transcripts) == 0 {
		return nil
	}
	d, err := newDesk(c.root)
	if err != nil {
		return err
	}
	defer d.clear()

	for _, t := range transcripts {
		for name := range strings.SplitSeq(t.Option("stop"), ",") {
			d.close(name)
		}
		if reason := c.reasonToSkip(t, d, r); reason != "" {
			r.skipped = append(r.skipped, reason)
			if t.terminal != "" && len(t.actions) > 0 && t.actions[0].command != "" {
				d.close(t.terminal)
				d.skipped[t.terminal] = reason
			}
			continue
		}
		r.transcripts++
		line, err := d.replay(ctx, t)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			r.drift(line, "%v", err)
			if len(d.terminals) > 1 || t.terminal != "" {
				break // what follows may depend on it, and would only add noise
			}
		}
	}
	return nil
}

func (c *checker) reasonToSkip(t transcript, d *desk, r *report) string {
	if t.Option("skip") != "" {
		return "marked skip"
	}
	if t.Has("slow") && !c.slow {
		return "slow; -slow runs them"
	}
	if need := t.missing(); need != "" {
		if c.ci && need != needsLinux {
			r.fail(t.Line, "this transcript %s, which CI must install", need)
		}
		return need
	}
	if t.actions[0].command == "" {
		return d.skipped[t.terminal]
	}
	return ""
}

func (d *desk) close(name string) {
	if t := d.terminals[name]; t != nil {
		t.close()
	}
	delete(d.terminals, name)
	delete(d.skipped, name)
}

func (d *desk) clear() {
	for name := range d.terminals {
		d.close(name)
	}
	_ = d.ports.Close()
	_ = os.RemoveAll(d.scratch)
}

// replay acts out a transcript. With an error, it returns the line at fault.
func (d *desk) replay(ctx context.Context, t transcript) (int, error) {
	if err := measure.Sleep(ctx, t.wait); err != nil {
		return t.Line, err
	}
	line := t.Line
	for i, a := range t.actions {
		if a.command != "" {
			line = a.line
			d.close(t.terminal)
			opened, err := d.open(ctx, a.command)
			if err != nil {
				return line, err
			}
			d.terminals[t.terminal] = opened
		}
		current := d.terminals[t.terminal]
		if current == nil {
			return line, fmt.Errorf("no earlier block has started a command in terminal=%s", t.terminal)
		}
		err := t.perform(ctx, current, a)
		if last := i == len(t.actions)-1; err == nil && (last || t.actions[i+1].command != "") {
			err = t.conclude(ctx, current, last && t.terminal != "")
		}
		if err != nil {
			return line, current.explain(err)
		}
	}
	return line, nil
}

func (t transcript) perform(ctx context.Context, in *terminal, a action) error {
	if a.keys != "" {
		if a.prompt == "" {
			in.awaitGreeting()
		}
		err := in.await(ctx, t.patience(), func(_ verdict, cursor string) bool {
			return strings.HasSuffix(strings.TrimRight(cursor, " "), a.prompt)
		})
		if errors.Is(err, errStillRunning) {
			return fmt.Errorf("never showed the prompt %q", a.prompt)
		}
		if err != nil {
			return err
		}
		if err := in.press(a.keys); err != nil {
			return fmt.Errorf("ended before line %d could be typed", a.line)
		}
	}
	if !noise.MatchString(a.shows) {
		in.want = append(in.want, expect(a.shows, t.measured(a.shows)))
	}
	return nil
}

// conclude waits for the last of a command's lines in this block, and then,
// unless it may stay running, for its end.
func (t transcript) conclude(ctx context.Context, in *terminal, mayStay bool) error {
	if mayStay {
		in.awaitGreeting()
	}
	if err := in.await(ctx, t.patience(), func(verdict, string) bool { return true }); err != nil {
		return err
	}
	interrupted := in.lastKeys == ctrlC
	if mayStay && !interrupted && in.lastKeys != ctrlD {
		if !t.Has("quiet") {
			return nil
		}
		if err := measure.Sleep(ctx, quietTime); err != nil {
			return err
		}
		return in.showsNoMore()
	}
	if strings.HasSuffix(in.lastKeys, "\n") {
		if err := in.showsNoMore(); err != nil {
			return err
		}
		// The page does not show this Ctrl-D, nor the farewell that answers it.
		in.want = append(in.want, expect("...", false))
		_ = in.press(ctrlD) // fails only if the command has already ended
	}
	over := func(v verdict, _ string) bool { return in.hasEnded() || !v.exact }
	if err := in.await(ctx, t.patience(), over); err != nil {
		return err
	}
	if err := in.showsNoMore(); err != nil {
		return err
	}
	if err := in.process.Wait(); err != nil && !interrupted && !t.Has("fails") {
		return fmt.Errorf("failed (%w); if it should, mark its block fails", err)
	}
	return nil
}
