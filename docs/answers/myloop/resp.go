package main

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
)

const (
	maxLine  = 64 << 10
	maxWords = 1024
	maxWord  = 64 << 20
)

var errIncomplete = errors.New("the request has not all arrived")

// parse takes one request from the front of data. The words point into data.
func parse(data []byte) (words [][]byte, rest []byte, err error) {
	line, rest, err := cutLine(data)
	if err != nil {
		return nil, nil, err
	}
	if !bytes.HasPrefix(line, []byte("*")) {
		return bytes.Fields(line), rest, nil // typed by a person
	}
	count, err := length(line, '*', maxWords)
	if err != nil {
		return nil, nil, err
	}
	for range count {
		var word []byte
		if word, rest, err = cutWord(rest); err != nil {
			return nil, nil, err
		}
		words = append(words, word)
	}
	return words, rest, nil
}

func cutLine(data []byte) (line, rest []byte, err error) {
	line, rest, found := bytes.Cut(data, []byte("\n"))
	if len(line) > maxLine {
		return nil, nil, errors.New("the line is too long")
	}
	if !found {
		return nil, nil, errIncomplete
	}
	return bytes.TrimSuffix(line, []byte("\r")), rest, nil
}

// cutWord goes by the word's length, since the word may hold any byte.
func cutWord(data []byte) (word, rest []byte, err error) {
	line, rest, err := cutLine(data)
	if err != nil {
		return nil, nil, err
	}
	size, err := length(line, '$', maxWord)
	if err != nil {
		return nil, nil, err
	}
	if len(rest)-2 < size {
		return nil, nil, errIncomplete
	}
	if string(rest[size:size+2]) != "\r\n" {
		return nil, nil, errors.New("a word is longer than its length")
	}
	return rest[:size], rest[size+2:], nil
}

// length reads a line such as *2 or $5.
func length(line []byte, mark byte, most int) (int, error) {
	if len(line) > 0 && line[0] == mark {
		if n, err := strconv.Atoi(string(line[1:])); err == nil && n >= 0 && n <= most {
			return n, nil
		}
	}
	return 0, fmt.Errorf("expected %c and a length from 0 to %d", mark, most)
}

// reply adds one line to what c is owed.
func (c *client) reply(line string) {
	c.owed = append(append(c.owed, line...), "\r\n"...)
}

func (c *client) replyString(text string) {
	c.reply("$" + strconv.Itoa(len(text)))
	c.reply(text)
}

func (c *client) replyNumber(n int) { c.reply(":" + strconv.Itoa(n)) }
