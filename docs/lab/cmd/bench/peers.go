package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/term"
)

// maxCrowd is the most idle, blocked or subscribed clients in any case.
const maxCrowd = 10_000

// A peer is a server to measure, step 07 among them.
type peer struct {
	name, title string
	dir         string // its source, if it is built here
	program     string
	version     string
	minimal     bool // it knows little more than GET, SET and PING
	outside     bool // it is Redis, or takes the same flags
}

func (p peer) String() string { return p.name }

func (p peer) fullName() string { return strings.TrimSpace(p.title + " " + p.version) }

// The names that results are filed under.
const (
	ours, redis, valkey = "step07", "redis", "valkey"
	baseline, yours     = "baseline", "yours"
)

var knownPeers = []peer{
	{name: ours, title: "step 07", dir: course.Steps[6].Dir},
	{name: redis, title: "Redis", program: "redis-server", outside: true},
	{name: valkey, title: "Valkey", program: "valkey-server", outside: true},
	{name: "gnet", title: "gnet", dir: "docs/lab/internal/peers/gnetserver", minimal: true},
	{name: "net", title: "net", dir: "docs/lab/internal/peers/netserver", minimal: true},
}

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+`)

func (b *bench) findPeers(ctx context.Context, bin string) (err error) {
	wanted := knownPeers
	if strings.EqualFold(strings.TrimSpace(b.peers), "none") {
		wanted = knownPeers[:1]
	} else if b.peers != "" {
		if wanted, err = choose("server", ours+","+b.peers, knownPeers); err != nil {
			return err
		}
	} else if b.dir != "" {
		wanted = knownPeers[:2]
	}
	if b.dir != "" {
		term.Progress("building your server")
		program, _, err := proc.BuildLearner(ctx, b.dir, "", bin)
		if err != nil {
			return err
		}
		b.servers = []peer{{name: yours, title: "your server", program: program, minimal: true}}
	}
	for _, p := range wanted {
		if p.outside {
			version, err := exec.CommandContext(ctx, p.program, "--version").Output()
			if err != nil && b.publish {
				return fmt.Errorf("-publish needs %s: %w", p.program, err)
			} else if err != nil {
				term.ClearProgress()
				fmt.Fprintf(b.out, "%s is not installed, so %s is left out.\n", p.program, p.title)
				continue
			}
			p.version = string(versionNumber.Find(version))
		} else {
			term.Progress("building %s", p.title)
			if p.program, err = proc.Build(ctx, filepath.Join(b.root, p.dir), bin); err != nil {
				return err
			}
		}
		b.servers = append(b.servers, p)
	}
	if b.baseline != "" {
		program, err := exec.LookPath(b.baseline)
		if err != nil {
			return fmt.Errorf("-baseline: %w", err)
		}
		b.servers = slices.Insert(b.servers, 1, peer{name: baseline, title: baseline, program: program})
	}
	return nil
}

// start changes nothing from a server's defaults but its client limit and,
// for Redis and Valkey, saving to disk.
func (p peer) start(ctx context.Context, wrapper []string) (*proc.Server, error) {
	options, limit := proc.Options{Wrapper: wrapper}, strconv.Itoa(maxCrowd+10)
	if !p.minimal {
		options.Args = []string{"--maxclients", limit}
	}
	if p.name == yours {
		options.Args = []string{"-redis"}
	}
	if p.outside {
		return proc.StartRedis(ctx, p.program, options)
	}
	return proc.Start(ctx, p.program, options)
}
