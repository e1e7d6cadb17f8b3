// Bench measures step 07 against Redis, Valkey, and servers on gnet and net.
// Its manual and its method are in docs/benchmarks.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/report"
	"eventloop/docs/lab/internal/term"
)

// usualRounds is for all but the heavy cases, which get one unless they are to be published.
const usualRounds = 3

type options struct {
	wide, publish              bool
	run, peers, rows, baseline string
	dir                        string
	rounds                     int
	scale                      float64
}

func main() {
	var o options
	flag.BoolVar(&o.wide, "wide", false, "the same as -run wide")
	flag.StringVar(&o.run, "run", "", "run only these `CASES`: main, heavy, wide, or any of "+strings.Join(names(allCases), ", "))
	flag.StringVar(&o.dir, "dir", "", "measure your own server, in `FOLDER`, beside step 07 and Redis")
	flag.StringVar(&o.peers, "peers", "", "measure step 07 beside only these `SERVERS`: redis, valkey, gnet, net or none")
	flag.StringVar(&o.rows, "rows", "", "in the commands case, time only those that match `REGEXP`")
	flag.StringVar(&o.baseline, "baseline", "", "measure an earlier build of step 07, at `PATH`, as well")
	flag.IntVar(&o.rounds, "rounds", 0, "measure each server `N` times (default 3, and 1 in a heavy case)")
	flag.Float64Var(&o.scale, "scale", 1, "multiply every case's size by `X`")
	flag.BoolVar(&o.publish, "publish", false, "run every case, and rewrite the figures in docs/benchmarks.md and README.md")
	flag.Parse()
	term.Main(func(ctx context.Context) error {
		if flag.NArg() > 0 {
			return fmt.Errorf("unexpected argument %q; -help lists the flags", flag.Arg(0))
		}
		if runtime.GOOS != "linux" && o.dir == "" {
			fmt.Println("The benchmarks need Linux, which the dev container in .devcontainer/ has.")
			return nil
		}
		root, err := course.Root()
		if err != nil {
			return err
		}
		b, err := prepare(ctx, o, os.Stdout, root, filepath.Join(course.Bin(root), "lab"))
		if err != nil {
			return err
		}
		return b.runAll(ctx)
	})
}

// A bench is one run of the tool.
type bench struct {
	options
	out     io.Writer
	root    string
	cases   []benchCase
	servers []peer
	only    *regexp.Regexp
	room    int      // the most clients that the descriptor limit allows
	wrapper []string // gives a server its own core
}

// prepare refuses what it can before anything is built or measured.
func prepare(ctx context.Context, o options, out io.Writer, root, bin string) (*bench, error) {
	b := &bench{options: o, out: out, root: root}
	if o.rounds < 0 || !(o.scale >= 0.001 && o.scale <= 5) {
		return nil, errors.New("-rounds must be 1 or more, and -scale from 0.001 to 5")
	}
	var err error
	if b.only, err = regexp.Compile("(?i)" + o.rows); err != nil {
		return nil, fmt.Errorf("-rows: %w", err)
	}
	if b.cases, err = o.cases(); err != nil {
		return nil, err
	}
	if b.room, err = measure.Room(maxCrowd, 2*loadClients); err != nil {
		return nil, err
	}
	if o.publish && (o.scale != 1 || o.rounds != 0 || o.rows+o.peers+o.baseline != "" || b.room < maxCrowd) {
		return nil, errors.New("-publish needs ulimit -n 10100, and no -rounds, -scale, -rows, -peers or -baseline")
	}
	if _, err := exec.LookPath(loadProgram); err != nil && o.publish {
		return nil, fmt.Errorf("-publish needs %s: %w", loadProgram, err)
	}
	if err := b.findPeers(ctx, bin); err != nil {
		return nil, err
	}
	term.ClearProgress()
	if _, err := exec.LookPath(loadProgram); err != nil {
		b.cases = slices.DeleteFunc(slices.Clone(b.cases), func(c benchCase) bool {
			if c.loaded {
				fmt.Fprintf(out, "%s is not installed, so case %s is left out.\n", loadProgram, c.name)
			}
			return c.loaded
		})
	}
	return b, nil
}

// groups lets one word stand for several cases.
var groups = strings.NewReplacer(
	"main", strings.Join(names(mainCases), ","),
	"heavy", strings.Join(names(heavyCases), ","),
	"wide", strings.Join(names(wideCases), ","),
)

func (o options) cases() ([]benchCase, error) {
	switch {
	case o.dir != "" && (o.run != "" || o.wide || o.publish):
		return nil, errors.New("your own server has one case, so DIR goes without -run, -wide and -publish")
	case o.dir != "":
		return []benchCase{yoursCase}, nil
	case o.run != "":
		return choose("case", groups.Replace(strings.ToLower(o.run)), allCases)
	case o.wide:
		return wideCases, nil
	case o.publish:
		return allCases, nil
	}
	return slices.Concat(heavyCases, mainCases), nil
}

func names[T fmt.Stringer](things []T) []string {
	var all []string
	for _, thing := range things {
		all = append(all, thing.String())
	}
	return all
}

// choose returns the things named in a list such as "a, B", in their own order.
func choose[T fmt.Stringer](kind, list string, all []T) ([]T, error) {
	wanted := strings.Fields(strings.ToLower(strings.ReplaceAll(list, ",", " ")))
	for _, name := range wanted {
		if !slices.Contains(names(all), name) {
			return nil, fmt.Errorf("there is no %s %q; choose from\n%s",
				kind, name, report.Wrap("  ", strings.Join(names(all), ", ")))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(t T) bool { return !slices.Contains(wanted, t.String()) }), nil
}

func (b *bench) runAll(ctx context.Context) (err error) {
	fmt.Fprintln(b.out, report.Wrap("", b.conditions()))
	done, pin := map[string]*results{}, sync.OnceValues(measure.Pin)
	for _, c := range b.cases {
		if !c.in(heavyCases) {
			if b.wrapper, err = pin(); err != nil {
				return err
			}
		}
		r, err := b.runCase(ctx, c)
		if err != nil {
			return err
		}
		done[c.name] = r
		term.ClearProgress()
		fmt.Fprint(b.out, "\n", r.text())
		if err := b.rewrite(manual, c.name, r.markdown()); err != nil {
			return err
		}
	}
	return errors.Join(b.rewrite(manual, "conditions", b.conditions()), b.writeHeadlines(done), b.drawCharts(done))
}

func (b *bench) conditions() string {
	parts := []string{measure.Machine()}
	for _, p := range b.servers {
		if p.version != "" {
			parts = append(parts, p.fullName())
		}
	}
	if b.scale != 1 {
		parts = append(parts, fmt.Sprintf("sizes multiplied by %g", b.scale))
	}
	return strings.Join(parts, ", ") + ". A figure with ± is the median of several rounds, and half their range."
}
