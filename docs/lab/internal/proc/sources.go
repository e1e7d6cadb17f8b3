package proc

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// Anything else may be written by the program under test, or by its compiler,
// and would start a new check at the end of each one.
var sourceTypes = strings.Fields(`.go .mod .c .h .cc .cpp .hpp .cs .clj .cr .d .dart .erl .ex .exs .hs .java .jl .js .mjs
	.cjs .kt .lisp .lua .ml .nim .odin .php .pl .py .rb .rkt .rs .scala .scm .sh .swift .tcl .ts .zig`)

// WalkSources visits the learner's own source files. What cannot be read, the
// compiler will report.
func WalkSources(dir string, visit func(name string, text []byte)) {
	folder := os.DirFS(dir)
	_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil
		}
		foreign := entry.Name()[0] == '.' || slices.Contains([]string{"vendor", "node_modules", "target"}, entry.Name()) ||
			path.Ext(name) == ".saved"
		if foreign && entry.IsDir() {
			return fs.SkipDir
		}
		if info, err := fs.Stat(folder, name); err == nil && info.Mode().IsRegular() && !foreign &&
			slices.Contains(sourceTypes, path.Ext(name)) {
			text, _ := fs.ReadFile(folder, name)
			visit(name, text)
		}
		return nil
	})
}

// ModelSystem returns the [Package.System] for the loop in dir, on goos. One that
// waits only with another system's calls gets the model without asking.
func ModelSystem(dir, goos string, asked bool) string {
	var epoll, kqueue bool
	WalkSources(dir, func(_ string, text []byte) {
		epoll = epoll || bytes.Contains(text, []byte(".EpollWait("))
		kqueue = kqueue || bytes.Contains(text, []byte(".Kevent("))
	})
	switch {
	case kqueue && !epoll && (asked || goos == "linux"):
		return "darwin"
	case asked, epoll && !kqueue && goos != "linux":
		return "linux"
	}
	return ""
}
