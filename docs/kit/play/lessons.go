package play

import "strings"

// A Lesson is a chapter's page of the playground.
type Lesson struct {
	Title    string    `json:"title"`
	Idea     string    `json:"idea"`
	Chapter  string    `json:"chapter"` // its file in docs, without .md
	Step     int       `json:"step"`
	Args     string    `json:"args,omitempty"`
	Option   string    `json:"option,omitempty"` // more flags, which the reader may switch on
	Redis    bool      `json:"redis,omitempty"`
	Missions []Mission `json:"missions"`
}

// BufferSize is the size of each of a socket's buffers: so small that every byte can be drawn.
func (l Lesson) BufferSize() int {
	if l.Redis {
		return 64
	}
	return 16
}

func (l Lesson) lineEnd() string {
	if l.Redis {
		return "\r\n"
	}
	return "\n"
}

// flood is enough to fill every buffer on the way there and back.
func (l Lesson) flood() string {
	if l.Redis {
		return strings.Repeat("PING\r\n", 30)
	}
	return strings.Repeat("0123456789", 9)
}

// Lessons has one for each chapter, in order.
var Lessons = []Lesson{
	{
		Title: "Blocking I/O", Chapter: "01-blocking-io", Step: 1, Option: "-threads",
		Idea:     "An echo server. Its read sleeps on an empty buffer, and its write on a full one.",
		Missions: []Mission{makeBobWait, blockAWrite, serveTwoAtOnce},
	},
	{
		Title: "Busy polling", Chapter: "02-busy-poll", Step: 2,
		Idea:     "No call ever sleeps. The loop tries every socket, again and again.",
		Missions: []Mission{passASilentClient, oweBytes, wasteCalls},
	},
	{
		Title: "select", Chapter: "03-select", Step: 3,
		Idea:     "One call sleeps on every socket at once, and is given the whole list each time.",
		Missions: []Mission{wakeForTwo, joinTheWriteSet, handOverACrowd},
	},
	{
		Title: "epoll", Chapter: "04-epoll", Step: 4, Option: "-edge",
		Idea:     "The kernel keeps the interest set, and a list of what is ready.",
		Missions: []Mission{fillTheReadyList, switchOnWriteInterest, ignoreACrowd},
	},
	{
		Title: "File events", Chapter: "05-file-events", Step: 5, Option: "-backend select",
		Idea:     "The loop knows only a map, from descriptors to callbacks.",
		Missions: []Mission{addAKey, swapCallbacks, reuseANumber},
	},
	{
		Title: "Time events", Chapter: "06-time-events", Step: 6, Args: "-idle 5s",
		Idea:     "Timers wait in a sorted list. Its head says how long to sleep.",
		Missions: []Mission{shortenTheTimeout, moveATimer, closeASilentClient},
	},
	{
		Title: "The full loop", Chapter: "07-full-loop", Step: 7, Args: "-echo -timeout 30s",
		Idea:     "Another goroutine can wake the loop through its inbox, and stop it cleanly.",
		Missions: []Mission{fillTheInbox, payAfterStop, runOutOfGrace},
	},
	{
		Title: "A Redis server", Chapter: "08-redis-server", Step: 7, Args: "-hz 1", Redis: true,
		Idea:     "The same loop runs commands as they come, and writes the replies before it sleeps.",
		Missions: []Mission{pipeline, blockAClient, expireAKey},
	},
}
