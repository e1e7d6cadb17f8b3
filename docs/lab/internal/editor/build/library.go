// Package build does in a web page what the go command does on a disk: it
// works out what an edit has changed, and runs the compiler and the linker. It
// also explains to the reader what they, and the program, have printed.
package build

import (
	"fmt"
	"slices"

	"eventloop/docs/kit/kernel/overlay"
)

// Root is where the course's files seem to be. Other paths are from there.
const Root = "/src/"

// A Library is every package that a program may use, compiled ahead of time.
type Library struct {
	Compile, Link string             // the parcels that hold the two tools
	Language      string             // as in "go1.26"
	Hooked        bool               // it is for the viewer, which looks into the program
	Names         overlay.Names      // what the model kernel has
	Packages      map[string]Package // by import path, or what go list calls a test's copy of one
}

// A Package has its source only if it belongs to the course.
type Package struct {
	Path    string            // what the compiler calls it: its import path, or "main"
	Imports map[string]string // from the path in the source to the key in the Library
	Archive string            // the parcel that holds it, compiled
	Dir     string            `json:",omitempty"`
	Files   map[string]string `json:",omitempty"` // as the compiler should see them
	Added   map[string]string `json:",omitempty"` // files that only the playground has
}

// A Target is a program to build.
type Target struct {
	Library string `json:"library"` // the parcel that holds it
	Main    string `json:"main"`    // a key in the library
	// Own, if set, is a folder whose files take the place of all of Main's.
	Own string `json:"own,omitempty"`
}

// Closure returns a package and all that it needs, each after its imports.
func Closure(packages map[string]Package, main string) (order []string, err error) {
	var visit func(key string, path []string)
	done := map[string]bool{}
	visit = func(key string, path []string) {
		if at := slices.Index(path, key); at >= 0 {
			err = fmt.Errorf("import cycle not allowed: %v", slices.Concat(path[at:], []string{key}))
		} else if !done[key] {
			done[key] = true
			for _, imported := range packages[key].Imports {
				visit(imported, append(path, key))
			}
			order = append(order, key)
		}
	}
	visit("runtime", nil)
	visit(main, nil)
	return order, err
}
