package echocheck

// Causes that an exercise may put in its own words.
const (
	Silent  = "the server never reaches write, or does not wait for the new client to be readable"
	Lost    = "write took only part of the data, or said EAGAIN, and the rest was not kept for later"
	Stalled = "a client that is owed bytes is not written to again when its socket has room"
	Wasted  = "every client is read in every turn, and not just those that the kernel says are ready"
)

// Other causes that more than one check can see.
const (
	blocked   = "the server blocks or loops in write, where it should keep the rest and go on to other clients"
	cutShort  = "the server closes at end of file with bytes still owed, or closes a non-blocking socket when read or write says EAGAIN"
	inherited = "the state of a closed client is kept under its number, and the next client inherits it"
)

// Checks is the suite, simplest first. Each cause assumes that the checks
// before it have passed.
var Checks = []Check{{
	Name: "a line comes back", run: line, Chapter: 1,
	Expected: `a client that sends "hello\n" gets those 6 bytes, and no more`,
	cause:    "the server does not write back exactly the n bytes that read returned",
}, {
	Name: "one client follows another", run: succession, Chapter: 1,
	Expected: "once the first client has closed, a second gets its line back",
	cause:    "the server accepts only once, or does not take a read of 0 bytes as end of file",
}, {
	Name: "any bytes come back, in any pieces", run: pieces, Chapter: 1,
	Expected: "five sends on one connection come back, some with no newline, one not text",
	cause:    "the server reads only once, waits for a newline, or treats bytes as text",
}, {
	Name: "a slow reader gets every byte", run: slowReader, Chapter: 2,
	Expected: "a client that sends 8 MiB, and reads late, gets it all back in order",
	cause:    Lost,
}, {
	Name: "a half-closed client gets every byte, then end of file", run: halfClose, Chapter: 2,
	Expected: "a client that sends 8 MiB and shuts its sending side gets it all back, and is then closed",
	cause:    cutShort,
}, {
	Name: "a reset harms nobody else", run: reset, Chapter: 2,
	Expected: "after a client resets its connection, a new one gets its line back",
	cause:    "an error from read or write, or SIGPIPE, ends the server and not just that client",
}, {
	Name: "many clients are served at once", run: many, Chapter: 2, Needs: Concurrency,
	Expected: "20 open connections take turns, and each gets three lines back",
	cause:    "the server blocks on one client while the others wait",
}, {
	Name: "a client that never reads holds nobody up", run: neverReads, Chapter: 2, Needs: Concurrency,
	Expected: "a second client gets its line back while the first reads nothing",
	cause:    blocked,
}, {
	Name: "a slow reader gets nobody else's bytes", run: ownBytes, Chapter: 2, Needs: Concurrency,
	Expected: "A sends until it blocks, B sends a megabyte, and then A reads: each gets back its own bytes",
	cause:    "what a client is owed is a slice of a buffer that the next read uses too; keep a copy",
}, {
	Name: "a client that never reads costs bounded memory", run: bounded, Chapter: 2,
	Expected: "the server stops taking bytes from a client that reads none back",
	cause:    "the server goes on reading a client that it owes bytes; read only when little or nothing is owed",
}, {
	Name: "a client that leaves is closed", run: closed, Chapter: 2,
	Expected: "the server closes a client's descriptor after end of file or a reset, even with bytes owed",
	cause:    "one of the ways in which a client can end does not lead to close",
}, {
	Name: "a reused descriptor number starts afresh", run: reuse, Chapter: 2, Needs: Concurrency,
	Expected: "clients that connect as others leave get their own lines back, and nothing else",
	cause:    inherited,
}, {
	Name: "signals do no harm", run: signals, Chapter: 3,
	Expected: "every byte comes back, though signals interrupt the server's calls",
	cause:    "a call that fails with EINTR is taken for an error, where it should be made again",
}, {
	Name: "a server with nothing to do sleeps", run: idle, Chapter: 3, Needs: Sleep,
	Expected: "the server sleeps once a client has left, and while another is silent",
	cause:    "the loop never waits, or waits with a timeout of 0 or of a few milliseconds",
}, {
	Name: "a stalled write does not make the server spin", run: idleAroundStall, Chapter: 3, Needs: Sleep,
	Expected: "the server sleeps while a client reads nothing, and again once it has caught up",
	cause:    "the server is woken for input that it will not read until it has written what it owes, or retries the write",
}, {
	Name: "only the clients that are ready are read", run: readsTheReady, Chapter: 3, Needs: Concurrency | Sleep,
	Expected: "a read or two for each of one client's 20 lines, while 200 others are silent",
	cause:    Wasted,
}, {
	Name: "a client that sends flat out holds nobody up", run: flatOut, Chapter: 4, Needs: Concurrency,
	Expected: "a second client gets its line back while the first never pauses",
	cause:    "the server reads one client until EAGAIN, with no limit on its share of a turn",
}, {
	Name: "1,100 clients are served or turned away", run: throng, Chapter: 3, Needs: Concurrency | Limits,
	Expected: "each of 1,100 clients is answered or closed, and the first is still served",
	cause:    "a descriptor past 1023 is put in select's set, or the server has run out of threads",
}, {
	Name: "running out of descriptors is survived", run: shortage, Chapter: 4, Needs: Concurrency | Sleep | Limits,
	Expected: "with no descriptor left, the server sleeps and serves the clients that it has; later it takes new ones",
	cause:    "an error from accept, here EMFILE, ends the server or stops it from accepting again",
}}
