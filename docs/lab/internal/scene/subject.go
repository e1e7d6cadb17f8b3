package scene

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"eventloop/docs/kit/echocheck"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/strace"
)

// A Subject is a server that the scene can be played against.
type Subject struct {
	Name      string // of its files, such as step03
	Title     string
	Neighbour string   // the subject that it is best seen beside
	Point     string   // what to notice in its story
	Args      []string // flags for the server

	step    course.Step
	program string // built already, if it is the learner's
	script  script
}

// Subjects lists the seven steps, then kv, then redis.
var Subjects = subjects()

var points = []string{
	"Bob hears nothing until Alice leaves, because a thread can sleep on only one socket.",
	"Everyone is served, but nearly every call is for nothing. This server cannot sleep.",
	"It sleeps, but every select names every client. With a thousand, each would name a thousand.",
	"Each client is named once, as it connects. That is more calls than select for ten clients, " +
		"but no wait costs more for a crowd. The wall is in the source: see make demo STEP=04.",
	"Callbacks have hardly changed the calls. Every wait is still for ever, " +
		"so nothing can ever be done about the idle clients: see make demo STEP=05.",
	"Each wait now has a timeout. But Ctrl-C still kills the server, as nothing can wake it to stop.",
	"Ctrl-C becomes a byte in a pipe, which wakes the loop, and it tidies up. For the wall, see make demo STEP=07.",
}

const sameAsRedis = "Step 07 and Redis serve a request with the same calls. Compare how each hears of Ctrl-C."

func subjects() []Subject {
	neighbours := []string{"step02", "step03", "step04", "step03", "step06", "step07", "step06"}
	var all []Subject
	for i, step := range course.Steps {
		all = append(all, Subject{
			Name: "step" + step.ID(), Title: "Step " + step.ID() + ": " + step.Title,
			Neighbour: neighbours[i], Point: points[i], step: step, script: echoScript,
		})
	}
	last := &all[len(all)-1]
	last.Args = []string{"-echo"}
	// One tick a second, as in steps 06 and 07, leaves room for the scene between two.
	return append(all,
		Subject{
			Name: "kv", Title: "Step 07: Redis protocol", Neighbour: "redis", Point: sameAsRedis,
			Args: []string{"-hz", "1"}, step: last.step, script: redisScript,
		},
		Subject{
			Name: "redis", Title: "redis-server", Neighbour: "kv", Point: sameAsRedis,
			Args: []string{"--hz", "1"}, script: redisScript,
		})
}

// Yours returns the subject for a server that the learner has written, which
// speaks the Redis protocol or else echoes.
func Yours(title, program string, redis bool) Subject {
	s := Subject{Name: "yours", Title: title, program: program, script: echoScript}
	if redis {
		s.script = redisScript
	}
	return s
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

func (s Subject) isRedis() bool { return s.Name == "redis" }

// start runs the server under strace, building it in dir if it is ours.
func (s Subject) start(ctx context.Context, dir, log string) (*proc.Server, error) {
	opts := proc.Options{Args: s.Args, Wrapper: strace.Wrapper(log)}
	if s.isRedis() {
		// It listens on loopback alone, but Redis 7.0 would refuse Alice's address there.
		opts.Args = append(slices.Clone(opts.Args), "--protected-mode", "no")
		return proc.StartRedis(ctx, redisServer, opts)
	}
	if s.program == "" {
		var err error
		if s.program, err = proc.BuildStep(ctx, s.step, dir); err != nil {
			return nil, err
		}
	}
	// Go preempts goroutines with a signal, which would cut blocking writes short.
	opts.Env = []string{"GODEBUG=asyncpreemptoff=1"}
	return proc.Start(ctx, s.program, opts)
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
	bulkString  = echocheck.Bulk(bulk)
	redisScript = script{
		first:  exchange{"SET k hello\r\n", "+OK\r\n"},
		second: exchange{"GET k\r\n", "$5\r\nhello\r\n"},
		bulk:   exchange{"*2\r\n$4\r\nECHO\r\n" + bulkString, bulkString},
	}
)
