package compat

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

// A request is a command and its arguments.
type request []string

// Each template is a command with {holes}, which are filled from the pools.
var (
	templates = []string{
		"GET {key}", "GET {key}", "SET {key} {value}", "SET {key} {number}", "SET {key} {value} {setopt}",
		"SET {key} {value} {setopt} {setopt}", "SET {key} {number} {setopt} {setopt} {setopt}",
		"SETEX {key} {seconds} {value}", "PSETEX {key} {ms} {value}",
		"MSET {key} {value} {key} {number}", "MGET {key} {key} {key}",
		"INCR {key}", "DECR {key}", "INCRBY {key} {number}", "DECRBY {key} {number}",
		"DEL {key} {key}", "EXISTS {key} {key} {key}", "TYPE {key}", "DBSIZE",
		"EXPIRE {key} {seconds}", "EXPIRE {key} {seconds} {when}", "PEXPIRE {key} {ms} {when}",
		"PEXPIRE {key} {ms} {when} {when}", "PERSIST {key}",
		"LPUSH {key} {value} {value} {number}", "RPUSH {key} {value} {number} {value}", "RPUSH {key} {value}",
		"LPOP {key}", "RPOP {key}", "LPOP {key} {number}", "RPOP {key} {number}", "LLEN {key}",
		"LRANGE {key} {number} {number}", "LRANGE {key} 0 -1",
		"BLPOP {key} {key} {timeout}", "BRPOP {key} {timeout}",
		"PUBLISH {channel} {value}", "PUBLISH {channel} {value}", "{subscription}",
		"PING", "PING {value}", "ECHO {value}", "SELECT {db}", "{rare}", "{rare}",
	}
	pools = map[string][]string{
		"{key}":     {"a", "b", "c", "ab", "A", "list", "", "k\x00\r\n", "[a]", "a*b"},
		"{value}":   {strings.Repeat("large", 4000), "x", "yy", "", "hello there", "\xff\x00\r\n", `"it's"`, strings.Repeat("long", 99)},
		"{channel}": {"news", "", "n\x00\r\n"},
		"{number}": {"0", "1", "1", "2", "3", "-1", "-1", "-2", "7", "-100", "100", "01", "+1", "-0", " 1", "1.5", "", "x",
			"9223372036854775807", "-9223372036854775808", "9223372036854775808", "-9223372036854775809"},
		"{setopt}": {"NX", "XX", "get", "GET", "KEEPTTL", "EX {seconds}", "px {ms}", "EXAT {at}", "PXAT {at}000", "bogus"},
		"{when}":   {"NX", "xx", "XX", "GT", "GT", "lt", "LT", "soon"},
		// No time is near enough to pass during the test, or to another for their order to be in doubt.
		"{seconds}": {"{far}", "{far}", "{far}", "{far}", "{far}000", "0", "-5", "x", "1.5", "9223372036854775807",
			"9223372036854775", "-9223372036854775808", "-9223372036854775"},
		"{ms}": {"{far}000", "{far}000", "{far}000", "{far}000000000", "0", "-5", "", "9223372036854775807", "-9223372036854775808"},
		"{at}": {"1", "0", "-1", "9{far}000", "9223372036854775", "9223372036854776"},
		"{timeout}": {"0.001", "1e-3", ".0001", "0x0.001", "+0.001", "-1", "-inf", "inf", "nan", "", "x", " 1", "1_0",
			"1e17", "1e400"},
		"{cursor}":  {"0", "0", "0", "0", "00", "+0", "-1", "x", "", "18446744073709551616"},
		"{scanopt}": {"MATCH {pattern}", "match {pattern}", "TYPE {type}", "COUNT {many}", "MATCH", "bogus"},
		"{type}":    {"string", "LIST", "hash", "none", ""},
		"{many}":    {"100", "9223372036854775", "0", "-1", "x"},
		"{db}":      {"0", "0", "-1", "1", "x", "00"},
		"{pattern}": {"*", "**", "a*", "*b", "?", "??*", "[a-c]", "[c-a]*", "[^a]", "[a", "[", "[^", "[]", "[a-]", `\[a\]`,
			`a\*b`, `*\`, `[\]a]*`, "k*\n", "", "*a*b*", "l?s[t]"},
		"{subscription}": {"SUBSCRIBE {channel} {channel}", "UNSUBSCRIBE {channel}", "UNSUBSCRIBE {channel} {channel}"},
		"{rare}": {"FLUSHALL", "FLUSHDB async", "FLUSHALL {when}", "MULTI", "EXEC", "DISCARD", "NOSUCH", "{value} {value} {key}",
			"CLIENT SETNAME {value}", "CLIENT GETNAME", "CLIENT {value}", "CLIENT SETINFO lib-name {value}",
			"CLIENT SETINFO {key} x", "CONFIG GET appendonly", "CONFIG GET save", "CONFIG GET nothing*", "INFO nothing",
			"HELLO 4", "HELLO x", "HELLO 2 AUTH", "HELLO 2 SETNAME \x01"},
	}
)

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// fill makes a request from a template.
func (g generator) fill(template string) request {
	var args request
	for word := range strings.SplitSeq(template, " ") {
		start, end := strings.Index(word, "{"), strings.Index(word, "}")+1
		if start < 0 {
			args = append(args, word)
			continue
		}
		hole, filling := word[start:end], ""
		if hole == "{far}" {
			filling = strconv.Itoa(1000 * (1 + g.IntN(900_000)))
		} else {
			filling = g.pick(pools[hole]...)
		}
		filled := word[:start] + filling + word[end:]
		if hole == "{rare}" || strings.Contains(filling, "{") {
			args = append(args, g.fill(filled)...)
		} else {
			args = append(args, filled)
		}
	}
	return args
}

// request returns a random command, now and then with too few or too many arguments.
func (g generator) request() request {
	args := g.fill(g.pick(templates...))
	switch n := g.IntN(30); {
	case n == 0 && len(args) > 1 && args[0] != "UNSUBSCRIBE" && args[0] != "HELLO" && args[0] != "INFO":
		return args[:len(args)-1] // those three, cut short, have replies that rightly differ
	case n == 1:
		return append(args, "extra")
	case n < 8:
		args[0] = strings.ToLower(args[0])
	}
	return args
}

// pipeline returns a few requests, sometimes as a transaction.
func (g generator) pipeline() []request {
	var requests []request
	for range 1 + g.IntN(6) {
		requests = append(requests, g.request())
	}
	if g.IntN(4) == 0 {
		requests = append([]request{{"MULTI"}}, append(requests, request{"EXEC"})...)
	}
	return append(requests, request{"DISCARD"}) // leaves no transaction open
}

// encode spells requests out, some as arrays and some as typed lines.
func (g generator) encode(requests ...request) string {
	var wire strings.Builder
	for _, args := range requests {
		if g.IntN(5) == 0 {
			for _, arg := range args {
				wire.WriteString(strconv.QuoteToASCII(arg) + g.pick(" ", "  ", "\t"))
			}
			wire.WriteString(g.pick("\n", "\r\n", "\r\n\r\n"))
			continue
		}
		wire.WriteString("*" + strconv.Itoa(len(args)) + "\r\n")
		for _, arg := range args {
			wire.WriteString("$" + strconv.Itoa(len(arg)) + "\r\n" + arg + "\r\n")
		}
	}
	return wire.String()
}
