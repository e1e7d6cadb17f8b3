// Package events is exercise silent-stdin. README.md has the task.
package events
