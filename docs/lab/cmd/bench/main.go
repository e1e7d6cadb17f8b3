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

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/measure"
	"eventloop/docs/lab/internal/report"
	"eventloop/docs/lab/internal/term"
)

type options struct {
	wide, publish              bool
	run, peers, rows, baseline string
	rounds                     int
	scale                      float64
}

func main() {
	var o options
	flag.BoolVar(&o.wide, "wide", false, "run the wide cases: "+strings.Join(names(wideCases), ", "))
	flag.StringVar(&o.run, "run", "", "run only these `CASES`, wide or not: "+strings.Join(names(mainCases), ", "))
	flag.StringVar(&o.peers, "peers", "", "measure step 07 beside only these `SERVERS`: redis, valkey, gnet, net or none")
	flag.StringVar(&o.rows, "rows", "", "in the commands case, time only those that match `REGEXP`")
	flag.StringVar(&o.baseline, "baseline", "", "measure an earlier build of step 07, at `PATH`, as well")
	flag.IntVar(&o.rounds, "rounds", 5, "measure each server `N` times")
	flag.Float64Var(&o.scale, "scale", 1, "multiply every case's size by `X`")
	flag.BoolVar(&o.publish, "publish", false, "rewrite the tables of the cases run in docs/benchmarks.md, and their charts")
	flag.Parse()
	term.Main(func(ctx context.Context) error {
		if flag.NArg() > 0 {
			return fmt.Errorf("unexpected argument %q; -help lists the flags", flag.Arg(0))
		}
		if runtime.GOOS != "linux" {
			fmt.Println("The benchmarks need Linux, which the dev container in .devcontainer/ has.")
			return nil
		}
		root, err := course.Root()
		if err != nil {
			return err
		}
		b, err := prepare(ctx, o, os.Stdout, root, filepath.Join(root, ".bin", "lab"))
		if err != nil {
			return err
		}
		if b.wrapper, err = measure.Pin(); err != nil {
			return err
		}
		return b.runAll(ctx)
	})
}

// A bench is one run of the tool.
type bench struct {
	options
	out       io.Writer
	root      string
	cases     []benchCase
	servers   []peer
	only      *regexp.Regexp
	room      int      // the most clients that the descriptor limit allows
	loopTests string   // package ae's compiled benchmarks
	wrapper   []string // gives a server its own core
}

// prepare refuses what it can before anything is built or measured.
func prepare(ctx context.Context, o options, out io.Writer, root, bin string) (*bench, error) {
	b := &bench{options: o, out: out, root: root, cases: mainCases}
	if o.rounds < 1 || !(o.scale >= 0.001 && o.scale <= 5) {
		return nil, errors.New("-rounds must be 1 or more, and -scale from 0.001 to 5")
	}
	var err error
	if b.only, err = regexp.Compile("(?i)" + o.rows); err != nil {
		return nil, fmt.Errorf("-rows: %w", err)
	}
	if o.wide {
		b.cases = wideCases
	}
	if o.run != "" {
		if b.cases, err = choose("case", o.run, slices.Concat(mainCases, wideCases)); err != nil {
			return nil, err
		}
	}
	if b.room, err = measure.Room(maxCrowd, 2*loadClients); err != nil {
		return nil, err
	}
	if o.publish && (o.scale != 1 || o.rounds < 5 || o.rows+o.peers+o.baseline != "" || b.room < maxCrowd) {
		return nil, errors.New("-publish needs five rounds, ulimit -n 10100, and no -scale, -rows, -peers or -baseline")
	}
	if err := b.findPeers(ctx, bin); err != nil {
		return nil, err
	}
	if _, err := exec.LookPath(loadProgram); err != nil {
		b.cases = slices.DeleteFunc(slices.Clone(b.cases), func(c benchCase) bool {
			if c.loaded {
				fmt.Fprintf(out, "%s is not installed, so case %s is left out.\n", loadProgram, c.name)
			}
			return c.loaded
		})
	}
	if slices.Contains(names(b.cases), loopCase.name) {
		err = b.buildLoopTests(ctx, bin)
	}
	term.ClearProgress()
	return b, err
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

func (b *bench) runAll(ctx context.Context) error {
	fmt.Fprintln(b.out, report.Wrap("", b.conditions()))
	done := map[string]*results{}
	for _, c := range b.cases {
		r, err := b.runCase(ctx, c)
		if err != nil {
			return err
		}
		done[c.name] = r
		term.ClearProgress()
		fmt.Fprint(b.out, "\n", r.text())
		if b.publish {
			page := filepath.Join(b.root, "docs", "benchmarks.md")
			err := errors.Join(report.Publish(page, c.name, r.markdown()), report.Publish(page, "conditions", b.conditions()))
			if err != nil {
				return err
			}
		}
	}
	return b.drawCharts(done)
}

func (b *bench) conditions() string {
	parts := []string{measure.Machine()}
	for _, p := range b.servers {
		if p.version != "" {
			parts = append(parts, p.title+" "+p.version)
		}
	}
	if b.wrapper == nil {
		parts = append(parts, "server and load on one core")
	}
	if b.scale != 1 {
		parts = append(parts, fmt.Sprintf("sizes multiplied by %g", b.scale))
	}
	if b.rounds == 1 {
		return strings.Join(parts, ", ") + ". One round only."
	}
	return fmt.Sprintf("%s. Medians of %d rounds, ± half their range.", strings.Join(parts, ", "), b.rounds)
}
