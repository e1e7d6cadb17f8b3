// Package outcome is exercise read-outcomes. README.md has the task.
package outcome

type outcome string

const (
	gotData   outcome = "gotData"   // here are some bytes
	notYet    outcome = "notYet"    // the client is there, but silent: try later
	endOfFile outcome = "endOfFile" // the client will send nothing more
	failed    outcome = "failed"    // the connection is broken
)
