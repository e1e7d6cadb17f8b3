// Compare measures every step, and an ordinary net server, on the same
// crowds of idle clients. Its method is in docs/compare.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"runtime"
	"time"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/report"
	"eventloop/docs/lab/internal/term"
)

// A server is one row of the table.
type server struct {
	name string
	dir  string
	args []string
	own  bool // the learner's, so that it may well fail

	program string
	samples []sample
}

// lineUp leaves every timeout running, since timers have a cost, but too long
// to fire.
func lineUp() []*server {
	dir := func(step int) string { return course.Steps[step-1].Dir }
	servers := []*server{
		{name: "01 blocking", dir: dir(1)},
		{name: "01 -threads", dir: dir(1), args: []string{"-threads"}},
		{name: "02 busy poll", dir: dir(2)},
		{name: "03 select", dir: dir(3)},
	}
	if runtime.GOOS == "linux" {
		servers = append(servers, &server{name: "04 epoll", dir: dir(4)})
	}
	return append(servers,
		&server{name: "05 file events", dir: dir(5)},
		&server{name: "06 time events", dir: dir(6), args: []string{"-idle", "1h"}},
		&server{name: "07 full loop", dir: dir(7), args: []string{"-echo", "-timeout", "1h", "-maxclients", "20000"}},
		&server{name: netName, dir: "docs/lab/internal/peers/netserver", args: []string{"-echo"}},
	)
}

const netName = "package net"

func main() {
	rounds := flag.Int("rounds", 3, "measure each server `N` times")
	publish := flag.Bool("publish", false, "rewrite docs/img/compare.svg and the table in docs/compare.md")
	dir := flag.String("dir", "", "add the echo server in this `folder`")
	name := flag.String("name", "", "add this `exercise`, which must be an echo server")
	flag.Parse()
	term.Main(func(ctx context.Context) error {
		if *rounds < 1 || flag.NArg() > 0 {
			return errors.New("-rounds takes a number from 1 up, and there are no other arguments; see -help")
		}
		root, err := course.Root()
		if err != nil {
			return err
		}
		p := plan{idle: []int{0, 10, 100, 1000, 10_000}, rounds: *rounds, span: 100 * time.Millisecond, patience: time.Second}
		if p.room, err = measure.Room(p.most()+1, 11); err != nil {
			return err
		}
		if *publish && (p.room <= p.most() || runtime.GOOS != "linux") {
			return errors.New("-publish needs every figure: use Linux, with ulimit -n 20000")
		}
		servers, bin := lineUp(), filepath.Join(course.Bin(root), "lab")
		if *dir+*name != "" {
			if *publish {
				return errors.New("-publish is for the course's own servers; leave out DIR and NAME")
			}
			own, err := learners(ctx, *dir, *name, bin)
			if err != nil {
				return err
			}
			servers = append(servers, own)
		}
		if err := build(ctx, servers, root, bin); err != nil {
			return err
		}
		if _, err := measure.Pin(); err != nil {
			return err
		}
		fmt.Printf("Measuring %d echo servers beside up to %s idle clients.\n",
			len(servers), report.Count(p.room-1))
		if err := p.run(ctx, servers); err != nil {
			return err
		}
		term.ClearProgress()
		return p.summarise(servers).deliver(root, *publish)
	})
}

// learners builds the learner's server, and tries it at once, so that nobody
// waits for the others to be measured only to hear that it does not echo.
func learners(ctx context.Context, dir, name, bin string) (*server, error) {
	program, label, err := proc.BuildLearner(ctx, dir, name, bin)
	if err != nil {
		return nil, err
	}
	s := &server{name: fmt.Sprintf("%.13s", label), program: program, own: true}
	if _, err := (plan{idle: []int{0}, room: 1, patience: 3 * time.Second}).sample(ctx, s); err != nil {
		return nil, fmt.Errorf("%s is not yet an echo server that can be measured; make check says more:\n%w", label, err)
	}
	return s, nil
}

func build(ctx context.Context, servers []*server, root, bin string) (err error) {
	for _, s := range servers {
		if s.own {
			continue
		}
		term.Progress("building %s", s.name)
		if s.program, err = proc.Build(ctx, filepath.Join(root, s.dir), bin); err != nil {
			return err
		}
	}
	term.ClearProgress()
	return nil
}

func (r results) deliver(root string, publish bool) error {
	fmt.Print("\n", r.text())
	chart := "docs/_out/compare.svg"
	if publish {
		chart = "docs/img/compare.svg"
		if err := report.Publish(filepath.Join(root, "docs/compare.md"), "compare", r.markdown()); err != nil {
			return err
		}
	}
	if err := course.WriteFile(filepath.Join(root, chart), []byte(r.chart().SVG())); err != nil && publish {
		return err
	} else if err != nil {
		chart = fmt.Sprintf("not saved (%v)", err)
	}
	fmt.Printf("\nChart: %s    How to read it: docs/compare.md\n", chart)
	return nil
}
