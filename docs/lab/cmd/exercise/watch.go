package main

import (
	"context"
	"crypto/sha256"
	"maps"
	"time"

	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/term"
)

// watch checks again after each save, and moves on when a task passes.
func (t tool) watch(ctx context.Context, on track, list []task) error {
	for seen := ""; ; {
		// Taken before the check, so that a save during it is not missed.
		before := map[string]sources{}
		for _, each := range list {
			if before[each.work] == nil {
				before[each.work] = readSources(each.work)
			}
		}
		current, err := t.check(ctx, on, list, seen)
		if err != nil || current == nil {
			return err
		}
		if list = on.again(list, current.task); !current.unbuilt {
			seen = current.name
		}
		t.printf("%s\n", term.Dim("Waiting for you to save. Ctrl-C stops."))
		if err := awaitSave(ctx, current.work, before[current.work]); err != nil {
			return err
		}
		t.printf("\n%s\n", term.Bold("Checking again at ", time.Now().Format(time.TimeOnly)))
	}
}

// sources is a digest of each source file in a folder, by path.
type sources map[string][sha256.Size]byte

func readSources(dir string) sources {
	found := sources{}
	proc.WalkSources(dir, func(name string, text []byte) { found[name] = sha256.Sum256(text) })
	return found
}

// awaitSave compares contents, because neither change notices nor times can
// be trusted across a rename or a mount. It waits for two looks to agree, so
// that a file is not checked half written.
func awaitSave(ctx context.Context, dir string, before sources) error {
	for last, tick := before, time.Tick(150*time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-tick:
		}
		now := readSources(dir)
		if !maps.Equal(now, before) && maps.Equal(now, last) {
			return nil
		}
		last = now
	}
}
