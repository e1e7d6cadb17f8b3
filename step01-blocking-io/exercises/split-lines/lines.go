// Package lines is exercise split-lines. README.md has the task.
package lines

import "errors"

// maxLine stops a client that never sends a newline from using all our memory.
const maxLine = 1024

var errTooLong = errors.New("line too long")
