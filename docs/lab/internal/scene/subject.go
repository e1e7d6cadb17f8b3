package scene

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/strace"
)

// A Subject is a server that the scene can be played against.
type Subject struct {
	Name      string // of its files, such as step03
	Title     string
	Neighbour string   // the subject that it is best seen beside
	Args      []string // flags for the server

	step   course.Step // zero for redis-server
	script script
}

// Subjects lists the seven steps, then kv, then redis.
var Subjects = subjects()

func subjects() []Subject {
	neighbours := []string{"step02", "step03", "step04", "step03", "step04", "step05", "step06"}
	var all []Subject
	for i, step := range course.Steps {
		all = append(all, Subject{
			Name: "step" + step.ID(), Title: "Step " + step.ID() + ": " + step.Title,
			Neighbour: neighbours[i], step: step, script: echoScript,
		})
	}
	last := &all[len(all)-1]
	last.Args = []string{"-echo"}
	// One tick a second, as in steps 06 and 07, leaves room for the scene between two.
	return append(all,
		Subject{
			Name: "kv", Title: "Step 07: Redis protocol", Neighbour: "redis",
			Args: []string{"-hz", "1"}, step: last.step, script: redisScript,
		},
		Subject{
			Name: "redis", Title: "redis-server", Neighbour: "kv",
			Args: []string{"--hz", "1"}, script: redisScript,
		})
}

// Find returns the subject that a person means: a step, kv or redis.
func Find(typed string) (Subject, error) {
	name := strings.ToLower(strings.TrimSpace(typed))
	if step, err := course.ParseStep(typed); err == nil {
		name = "step" + step.ID()
	}
	i := slices.IndexFunc(Subjects, func(s Subject) bool { return s.Name == name })
	if i < 0 {
		return Subject{}, fmt.Errorf("there is no step %q: choose 01 to 07, kv or redis, as in STEP=03", typed)
	}
	return Subjects[i], nil
}

// Traceable returns nil if s can be traced here, or else the reason it cannot.
func (s Subject) Traceable(ctx context.Context) error {
	if err := strace.Usable(ctx); err != nil {
		return err
	}
	if _, err := exec.LookPath(redisServer); s.isRedis() && err != nil {
		return fmt.Errorf("%s is not installed", redisServer)
	}
	return nil
}

const redisServer = "redis-server"

func (s Subject) isRedis() bool { return s.step.Number == 0 }
func (s Subject) blocks() bool  { return s.step.Number == 1 }
func (s Subject) spins() bool   { return s.step.Number == 2 }

// start runs the server under strace, building it in dir if it is ours.
func (s Subject) start(ctx context.Context, dir, log string) (*proc.Server, error) {
	opts := proc.Options{Args: s.Args, Wrapper: strace.Wrapper(log)}
	if s.isRedis() {
		// It listens on loopback alone, but Redis 7.0 would refuse Alice's address there.
		opts.Args = append(slices.Clone(opts.Args), "--protected-mode", "no")
		return proc.StartRedis(ctx, redisServer, opts)
	}
	program, err := proc.BuildStep(ctx, s.step, dir)
	if err != nil {
		return nil, err
	}
	// Go preempts goroutines with a signal, which would cut blocking writes short.
	opts.Env = []string{"GODEBUG=asyncpreemptoff=1"}
	return proc.Start(ctx, program, opts)
}

// An exchange is what a client sends, and what it must get back.
type exchange struct{ request, reply string }

// A script is the scene's lines, in one protocol.
type script struct{ first, second, bulk exchange }

// bulkSize is more than one send buffer to Alice and less than two, so her reply
// takes two writes. Such a buffer held 21 kB with Reno and 30 kB with BBR.
const bulkSize = 40_000

var (
	bulk = strings.Repeat("0123456789", bulkSize/10)

	echoScript = script{
		first:  exchange{"hello\n", "hello\n"},
		second: exchange{"again\n", "again\n"},
		bulk:   exchange{bulk, bulk},
	}
	bulkString  = fmt.Sprintf("$%d\r\n%s\r\n", bulkSize, bulk)
	redisScript = script{
		first:  exchange{"SET k hello\r\n", "+OK\r\n"},
		second: exchange{"GET k\r\n", "$5\r\nhello\r\n"},
		bulk:   exchange{"*2\r\n$4\r\nECHO\r\n" + bulkString, bulkString},
	}
)
