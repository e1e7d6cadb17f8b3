// Package timers is exercise timer-heap. README.md has the task.
package timers
