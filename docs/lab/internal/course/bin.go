package course

import (
	"cmp"
	"os"
	"path/filepath"
)

// Bin returns the folder for built programs. It is .bin, unless make has found
// that the course is read-only and has named another.
func Bin(root string) string {
	return cmp.Or(os.Getenv("EVENTLOOP_BIN"), filepath.Join(root, ".bin"))
}
