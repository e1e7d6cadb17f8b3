package play

import (
	"slices"
	"strings"

	"eventloop/docs/kit/play/peek"
	"eventloop/docs/kit/recording"
)

// A Mission is something to bring about.
type Mission struct {
	Title  string `json:"title"`
	Task   string `json:"task"`
	Moral  string `json:"moral"`            // shown when it is done
	Answer string `json:"answer"`           // moves that do it from the start, with commas between
	Option bool   `json:"option,omitempty"` // it needs the lesson's Option

	met func(history) bool // asked after each move, until it is true
}

const (
	oneClient  = "connect,run,"
	twoClients = "connect,connect,run,"
	stall      = oneClient + "stop:Alice,flood:Alice,run"
	stallTask  = "With Alice connected, press Stop reading, then Flood, and run. "
	bothSend   = twoClients + "send:Alice:hello,send:Bob:hello"
	inACrowd   = "connect,crowd,run,send:Alice:hello,run"
)

var makeBobWait = Mission{
	Title: "Make Bob wait", Task: "Connect Alice, and run. Then connect Bob, and send a line from him.",
	Moral:  "Bob's line waits in the backlog, because the only thread sleeps in a read from Alice.",
	Answer: oneClient + "connect,send:Bob:hello",
	met: func(h history) bool {
		hasSent := func(queued string) bool { return strings.Contains(queued, "“") }
		return h.now().Status == Asleep && slices.ContainsFunc(h.now().descriptor("listener").Backlog, hasSent)
	},
}

var blockAWrite = Mission{
	Title: "Put a write to sleep", Task: stallTask + "Which buffers fill?",
	Moral:  "The send buffer is full, so write sleeps. Until that client reads, this thread serves nobody.",
	Answer: stall,
	met:    func(h history) bool { return h.now().is(recording.Sleeping, "write") },
}

var serveTwoAtOnce = Mission{
	Title: "Serve both", Task: "Switch on -threads. Get Bob an echo while Alice stays connected.",
	Moral:  "Each client has a thread of its own, which sleeps in its own read.",
	Answer: twoClients + "send:Bob:hello,run", Option: true,
	met: passASilentClient.met,
}

var passASilentClient = Mission{
	Title: "Serve both", Task: "Connect Alice and Bob. Get Bob an echo while Alice says nothing.",
	Moral:  "A read from Alice says EAGAIN, so the loop moves on to Bob.",
	Answer: twoClients + "send:Bob:hello,run",
	met: func(h history) bool {
		clients := h.now().Clients
		first := slices.IndexFunc(clients, func(c ClientView) bool { return slices.Contains(c.Offers, "send") })
		return first >= 0 && h.now().Mood == recording.Working && slices.ContainsFunc(clients[first+1:], func(c ClientView) bool {
			return c.heard() != "" && strings.HasPrefix(h.now().Call, "write("+c.Name)
		})
	},
}

var oweBytes = Mission{
	Title: "Owe some bytes", Task: stallTask + "Where do the bytes that do not fit go?",
	Moral:  "The write cannot wait, so the program keeps the rest in owed, and stops reading from that client.",
	Answer: stall,
	met: func(h history) bool {
		return slices.ContainsFunc(h.now().Program.Owed, func(r recording.Row) bool { return r.Value != "" })
	},
}

var wasteCalls = Mission{
	Title: "Waste 500 calls", Task: "Add 100 idle clients, and run until 500 calls have been wasted.",
	Moral:  "Every lap asks every client. A real server does this as fast as a core can go.",
	Answer: "crowd,run,run",
	met:    func(h history) bool { return h.now().Counts.Wasted >= 500 },
}

var wakeForTwo = Mission{
	Title: "Wake once for two", Task: "Connect two clients, and run. Send a line from each, and only then step.",
	Moral:  "One select reports both. The loop then reads only where there is something to read.",
	Answer: bothSend + ",step",
	met:    func(h history) bool { return len(h.now().watcher().Ready) >= 2 },
}

var joinTheWriteSet = Mission{
	Title: "Wait for room", Task: stallTask + "What does select ask about her now?",
	Moral:  "A client that is owed bytes moves from the read set to the write set.",
	Answer: stall,
	met:    func(h history) bool { return h.now().watches("write") },
}

var handOverACrowd = Mission{
	Title: "Pay for a crowd", Task: "Connect Alice, add 100 idle clients, and run. Then send a line, and run. Watch the count of fds handed over.",
	Moral:  "One line cost a list of more than 100 descriptors. So will the next.",
	Answer: inACrowd,
	met:    func(h history) bool { return h.sleepsAfterEchoInCrowd() },
}

var fillTheReadyList = Mission{
	Title: "Fill the ready list", Task: "Connect two clients, and run. Then send a line from each, without a step.",
	Moral:  "The kernel lists each socket as its bytes arrive. epoll_wait only has to collect the list.",
	Answer: bothSend,
	met: func(h history) bool {
		return h.now().Mood == recording.Acting && h.now().Status == Woken && len(h.now().watcher().Ready) >= 2
	},
}

var switchOnWriteInterest = Mission{
	Title: "Switch on write interest", Task: stallTask + "Watch her send buffer, and the interest set.",
	Moral:  "The send buffer is full, so a MOD asks for room and not input. Let her read, and it changes back.",
	Answer: stall,
	met:    func(h history) bool { return h.now().watches("write") },
}

var ignoreACrowd = Mission{
	Title: "Ignore a crowd", Task: handOverACrowd.Task,
	Moral:  "The count did not move. Each idle client was handed over once, and costs nothing after that.",
	Answer: inACrowd,
	met:    handOverACrowd.met,
}

var addAKey = Mission{
	Title: "Add a key to the map", Task: "Connect Alice, and step until the map has her descriptor.",
	Moral:  "The listener's callback, accept, has registered another callback, step.",
	Answer: "connect,run",
	met:    func(h history) bool { return len(h.now().Program.Map) >= 2 },
}

var swapCallbacks = Mission{
	Title: "Move a callback", Task: stallTask + "Watch her row of the map.",
	Moral:  "The callback has moved from onRead to onWrite, and the table has told the kernel.",
	Answer: stall,
	met: func(h history) bool {
		return slices.ContainsFunc(h.now().Program.Map, func(e peek.Entry) bool { return e.OnWrite != nil && e.OnRead == nil })
	},
}

var reuseANumber = Mission{
	Title: "Use a number twice", Task: "Connect a client, and run. Hang up, and run. Then connect another, and run.",
	Moral:  "The kernel gives out the lowest free number. That is why a key must leave the map before the close.",
	Answer: oneClient + "close:Alice,run,connect,run",
	met: func(h history) bool {
		return slices.ContainsFunc(h.now().Program.Map, func(now peek.Entry) bool {
			return h.ever(func(m Moment) bool {
				return slices.ContainsFunc(m.Program.Map, func(e peek.Entry) bool {
					return e.FD == now.FD && e.OnRead != nil && isClient(e.Name) && e.Name != now.Name
				})
			})
		})
	},
}

var shortenTheTimeout = Mission{
	Title: "Shorten the timeout", Task: "Let 250 ms pass. Then connect Alice, and run. Read how the timeout is worked out.",
	Moral:  "The head's deadline has not moved, but the clock has. The loop sleeps only for what is left.",
	Answer: "pass:250,connect,run",
	met: func(h history) bool {
		return h.now().Status == Timed && h.now().Mood == recording.Sleeping && h.now().Clock%1000 != 0
	},
}

var moveATimer = Mission{
	Title: "Move a timer to the tail", Task: "Connect Alice and Bob, and run. Let a little time pass, send a line from Alice, and run.",
	Moral:  "A client that speaks has its timer reset. The new deadline is the latest, so it goes to the tail.",
	Answer: twoClients + "pass:250,send:Alice:hello,run",
	met: func(h history) bool {
		timers := h.now().Program.Timers
		last := len(timers) - 1
		return last > 0 && timers[last].Owner != "" && slices.ContainsFunc(timers, func(t peek.Timer) bool { return t.ID > timers[last].ID })
	},
}

var closeASilentClient = Mission{
	Title: "Close a silent client", Task: "Connect a client, and run. Let 5 seconds pass, and run again.",
	Moral:  "No descriptor was ready. The wait timed out, and a timer's callback closed the client.",
	Answer: oneClient + "pass:5000,run",
	met:    func(h history) bool { return h.now().is(recording.Working, "close") && h.now().within("Process") },
}

var fillTheInbox = Mission{
	Title: "Wake it from outside", Task: "Press Ctrl-C, and step until there is a function in the inbox.",
	Moral:  "Stop posted a function, and wrote a byte to the pipe. The loop wakes as it would for any descriptor.",
	Answer: "ctrl-c,step,step",
	met:    func(h history) bool { return len(h.now().Program.Inbox) > 0 },
}

var payAfterStop = Mission{
	Title: "Send what is owed", Task: "Start again. " + stallTask + "Press Ctrl-C, and run. Then let her read, and run.",
	Moral:  "Run has returned, but finish takes more turns, so that every byte that was read is echoed.",
	Answer: stall + ",ctrl-c,run,resume:Alice,run",
	met:    func(h history) bool { return h.now().is(recording.Working, "write") && h.now().within("finish") },
}

var runOutOfGrace = Mission{
	Title: "Give up on a client", Task: "Start again. " + stallTask + "Press Ctrl-C, and let 5 seconds pass.",
	Moral:  "After two seconds her timer closes her, so one stuck client cannot keep the server from stopping.",
	Answer: stall + ",ctrl-c,pass:5000",
	met:    func(h history) bool { return closeASilentClient.met(h) && h.now().within("finish") },
}

var pipeline = Mission{
	Title: "Many in, one out", Task: "Connect, and run. Send two commands without a step between them, and run.",
	Moral:  "One read brought both commands, and beforeSleep sent both replies in one write.",
	Answer: oneClient + "send:Alice:SET k hello,send:Alice:GET k,run",
	met: func(h history) bool {
		before := h[max(len(h)-2, 0)]
		return h.now().is(recording.Working, "write") && before.is(recording.Working, "read") && strings.Count(before.Result, `\n`) >= 2
	},
}

var blockAClient = Mission{
	Title: "Block a client, not the loop", Task: "Have Alice send BLPOP jobs 0, and run. Then have Bob send RPUSH jobs cake, and run.",
	Moral:  "Alice waited while the loop slept as usual. Bob's one command then led to two writes.",
	Answer: twoClients + "send:Alice:BLPOP jobs 0,run,send:Bob:RPUSH jobs cake,run",
	met: func(h history) bool {
		return slices.ContainsFunc(h.now().Clients, func(c ClientView) bool {
			waited := func(m Moment) bool {
				return m.Status == Timed && slices.ContainsFunc(m.Clients, func(then ClientView) bool { return then.Name == c.Name && then.awaits("POP ") })
			}
			return strings.HasPrefix(c.heard(), "*2") && h.ever(waited)
		})
	},
}

var expireAKey = Mission{
	Title: "Let a key expire", Task: "Send SET k hello EX 1. Let 5 seconds pass. Then send GET k, and run.",
	Moral:  "The reply $-1 means no such key. The key had no timer of its own. The list held only serverCron, which skips ticks when it has no work.",
	Answer: oneClient + "send:Alice:SET k hello EX 1,pass:5000,send:Alice:GET k,run",
	met: func(h history) bool {
		expiring := func(m Moment) bool {
			sent := strings.ToUpper(m.Move)
			return m.Clock < h.now().Clock && (strings.Contains(sent, " EX ") || strings.Contains(sent, " PX ") || strings.Contains(sent, "EXPIRE "))
		}
		return h.now().is(recording.Working, "write") && strings.Contains(h.now().Call, "$-1") && h.ever(expiring)
	},
}
