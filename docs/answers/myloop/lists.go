package main

import (
	"slices"
	"strconv"
	"time"
)

const wrongType = "-WRONGTYPE the key holds another kind of value"

// A wait is what BLPOP leaves behind, in place of a reply.
type wait struct {
	key   string
	timer timer
}

func rpush(c *client, key string, elements [][]byte) {
	db := c.server.db
	if _, found := db.lookUp(key); found {
		c.reply(wrongType)
		return
	}
	for _, element := range elements {
		db.lists[key] = append(db.lists[key], string(element))
	}
	c.replyNumber(len(db.lists[key]))
	for len(db.lists[key]) > 0 && len(db.waiters[key]) > 0 {
		waiter := db.waiters[key][0]
		waiter.read() // it may have left in this very turn
		if waiter.eof || waiter.ending {
			waiter.end()
		} else {
			waiter.unblock()
			waiter.pop(key)
		}
		waiter.settle()
	}
}

func blpop(c *client, key, timeout string) {
	const mostSeconds = 1e9 // more would overflow a Duration
	db := c.server.db
	seconds, err := strconv.ParseFloat(timeout, 64)
	valid := err == nil && seconds >= 0 && seconds <= mostSeconds
	_, isString := db.lookUp(key)
	switch {
	case !valid:
		c.reply("-ERR the timeout must be a number of seconds")
	case isString:
		c.reply(wrongType)
	case len(db.lists[key]) > 0:
		c.pop(key)
	default:
		c.block(key, time.Duration(seconds*float64(time.Second)))
	}
}

func (c *client) pop(key string) {
	db := c.server.db
	list := db.lists[key]
	c.reply("*2")
	c.replyString(key)
	c.replyString(list[0])
	list[0] = "" // let the element be collected
	if db.lists[key] = list[1:]; len(list) == 1 {
		db.remove(key)
	}
}

// block makes the client wait. The thread goes back to the loop.
func (c *client) block(key string, timeout time.Duration) {
	db := c.server.db
	db.waiters[key] = append(db.waiters[key], c)
	c.wait = &wait{key: key}
	if timeout > 0 {
		c.wait.timer.fire = func() {
			c.unblock()
			c.reply("*-1")
			c.flush()
		}
		db.timers.set(&c.wait.timer, time.Now().Add(timeout))
	}
}

// unblock ends c's wait, if it has one.
func (c *client) unblock() {
	if c.wait == nil {
		return
	}
	db, key := c.server.db, c.wait.key
	i := slices.Index(db.waiters[key], c)
	if db.waiters[key] = slices.Delete(db.waiters[key], i, i+1); len(db.waiters[key]) == 0 {
		delete(db.waiters, key)
	}
	c.wait.timer.stop()
	c.wait = nil
}
