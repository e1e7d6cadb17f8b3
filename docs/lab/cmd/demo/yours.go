package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/report"
)

// attempts has, for each step, the experiment that says whether the learner's
// server hits its wall, and the stage that gets past that wall.
var attempts = []struct {
	hits  func(*demo, context.Context) (bool, error)
	stage int
}{
	{(*demo).keepsWaiting, 3},
	{(*demo).spins, 5},
	{(*demo).paysForTheCrowd, 6},
	{func(*demo, context.Context) (bool, error) { return false, errInTheCode }, 8},
	{(*demo).neverHangsUp, 10},
	{(*demo).diesOnCtrlC, 14},
	{(*demo).stalls, 16},
}

// Why an experiment may mean nothing for the learner's server.
var (
	errInTheCode = errors.New("this wall is in the shape of the code, which cannot be seen from outside")
	errNoJob     = errors.New("the server did no slow job when asked")
)

func (d *demo) tryYours(ctx context.Context, step course.Step) error {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	defer d.cleanUp()
	attempt, name := attempts[step.Number-1], d.learner.name
	hits, err := attempt.hits(d, ctx)
	switch {
	case errors.Is(err, errInTheCode):
		d.say("There is nothing to measure on %s: %v. Stage %d has you add a second kind of descriptor, "+
			"and make demo STEP=%s shows it on ours.", name, err, attempt.stage, step.ID())
	case errors.Is(err, errNoJob):
		d.say("%s has no slow job to measure: that is the command & on its -admin port, which stage %d adds.",
			name, attempt.stage)
	case errors.Is(err, measure.ErrKeptWaiting):
		d.say("%s kept a new client waiting, so it has yet to get past step 01's wall. Stage %d does that.",
			name, attempts[0].stage)
	case err != nil:
		return fmt.Errorf("%w\nthis needs a working echo server; make check says what %s lacks", err, name)
	case hits:
		d.say("%s hits this wall. Stage %d gets past it: make stage STAGE=%[2]d%s", name, attempt.stage, d.learner.option)
	default:
		d.say("%s is past this wall.", name)
	}
	return nil
}

func (d *demo) keepsWaiting(ctx context.Context) (bool, error) {
	waits, err := d.secondClients(ctx, 1, yours)
	return err == nil && waits[1] >= d.stay(), err
}

func (d *demo) spins(ctx context.Context) (bool, error) {
	used, err := d.idleCPU(ctx, 2, yours)
	return err == nil && used[1] > used[0]/10, err // a ratio, as a busy machine gives neither a whole core
}

func (d *demo) paysForTheCrowd(ctx context.Context) (bool, error) {
	runs, _, err := d.crowds(ctx, 3, yours)
	return err == nil && (runs[1].whyFull != "" || runs[1].growth() > max(2, runs[0].growth()/3)), err
}

func (d *demo) neverHangsUp(ctx context.Context) (bool, error) {
	args := []string{"-idle", d.second.String()}
	if _, err := d.step(ctx, yours, args...); err != nil {
		args = nil // it has no such flag yet
	}
	_, v, err := d.vigils(ctx, yours, args...)
	return !v.closed, err
}

func (d *demo) diesOnCtrlC(ctx context.Context) (bool, error) {
	d.say("We press Ctrl-C on an idle server.\n")
	if _, _, err := d.interrupt(ctx, 6); err != nil {
		return false, err
	}
	_, killed, err := d.interrupt(ctx, yours)
	return killed, err
}

var adminOn = regexp.MustCompile(`admin on (\S+)\s`)

func (d *demo) stalls(ctx context.Context) (bool, error) {
	s, err := d.step(ctx, yours, "-admin", "127.0.0.1:0")
	waiting, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	if err != nil || s.Await(waiting, adminOn.MatchString) != nil {
		return false, cmp.Or(ctx.Err(), errNoJob)
	}
	d.say("Five clients chat with %s, while its admin port is asked for a slow job.", d.learner.name)
	c, err := s.chat(ctx, job{adminOn.FindStringSubmatch(s.Output())[1], "&", "done\n"})
	if err != nil {
		return false, err
	}
	d.table(report.Table{chatHeadings, c.row("in " + d.learner.name)})
	return c.held() == chatterers, nil
}
