package main

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// A database needs no lock, as only the loop touches it.
type database struct {
	values    map[string]string
	lists     map[string][]string  // never empty, and never under a key of values
	waiters   map[string][]*client // the longest wait first
	deadlines map[string]time.Time
	timers    *timerList
	sweeper   timer // in the list while any key has a deadline
}

func newDatabase(l *loop) *database {
	db := &database{
		values:    map[string]string{},
		lists:     map[string][]string{},
		waiters:   map[string][]*client{},
		deadlines: map[string]time.Time{},
		timers:    l.timers,
	}
	db.sweeper.fire = db.sweep
	return db
}

func (db *database) lookUp(key string) (string, bool) {
	if deadline, has := db.deadlines[key]; has && time.Now().After(deadline) {
		db.remove(key)
	}
	value, found := db.values[key]
	return value, found
}

func (db *database) remove(key string) {
	delete(db.values, key)
	delete(db.lists, key)
	delete(db.deadlines, key)
}

const (
	sweepEvery = 100 * time.Millisecond
	sweepKeys  = 1000 // at most, so that clients are not kept waiting
)

func (db *database) expire(key string, life time.Duration) {
	db.deadlines[key] = time.Now().Add(life)
	if db.sweeper.next == nil {
		db.timers.set(&db.sweeper, time.Now().Add(sweepEvery))
	}
}

// sweep frees expired keys that nobody asks for. Go starts each walk over a
// map at a random place, so every key is seen in time.
func (db *database) sweep() {
	now, seen, freed := time.Now(), 0, 0
	for key, deadline := range db.deadlines {
		if now.After(deadline) {
			db.remove(key)
			freed++
		}
		if seen++; seen == sweepKeys {
			break
		}
	}
	if freed > sweepKeys/10 {
		db.timers.set(&db.sweeper, now) // there may be many more: go on in the next turn
	} else if len(db.deadlines) > 0 {
		db.timers.set(&db.sweeper, now.Add(sweepEvery))
	}
}

var units = map[string]time.Duration{"ex": time.Second, "px": time.Millisecond}

// parseLife reads EX seconds, or PX milliseconds.
func parseLife(option, amount string) (life time.Duration, ok bool) {
	unit, known := units[strings.ToLower(option)]
	if !known {
		return 0, false
	}
	n, err := strconv.ParseInt(amount, 10, 64)
	return time.Duration(n) * unit, err == nil && n > 0 && n <= int64(math.MaxInt64/unit)
}

func set(c *client, args [][]byte) {
	db, key := c.server.db, string(args[0])
	var life time.Duration
	if len(args) > 2 {
		var ok bool
		if life, ok = parseLife(string(args[2]), string(args[3])); !ok {
			c.reply("-ERR expected EX or PX, and a whole number above 0")
			return
		}
	}
	db.remove(key)                   // with any deadline that it had
	db.values[key] = string(args[1]) // string makes a copy
	if life > 0 {
		db.expire(key, life)
	}
	c.reply("+OK")
}

func get(c *client, key string) {
	db := c.server.db
	if value, found := db.lookUp(key); found {
		c.replyString(value)
	} else if db.lists[key] != nil {
		c.reply(wrongType)
	} else {
		c.reply("$-1")
	}
}

func del(c *client, key string) {
	db := c.server.db
	if _, found := db.lookUp(key); found || db.lists[key] != nil {
		db.remove(key)
		c.replyNumber(1)
	} else {
		c.replyNumber(0)
	}
}
