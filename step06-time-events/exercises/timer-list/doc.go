// Package timers is exercise timer-list. README.md has the task.
package timers
