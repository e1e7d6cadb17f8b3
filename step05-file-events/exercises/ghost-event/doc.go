// Package events is exercise ghost-event. README.md has the task.
package events
