//go:build !linux

package main

func (d *demo) levelAndEdge() error {
	d.say(needsLinux)
	return nil
}
