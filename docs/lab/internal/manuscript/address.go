package manuscript

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/course"
)

// InDocs reports whether a file belongs to the book, and not to the code.
func InDocs(file string) bool {
	return strings.HasPrefix(file, "docs/") && !strings.HasPrefix(file, "docs/lab/")
}

// IsVerbatim reports whether a browser can show a file as it is.
func IsVerbatim(file string) bool {
	return InDocs(file) && path.Ext(file) == ".html" ||
		slices.Contains([]string{".svg", ".png", ".jpg", ".gif", ".pdf"}, path.Ext(file))
}

// IsFolder reports whether the repository has a folder of this name.
func IsFolder(repo fs.FS, file string) bool {
	info, err := fs.Stat(repo, file)
	return err == nil && info.IsDir()
}

// Address says where in the built site a file or folder of the repository goes.
func Address(repo fs.FS, file string) string {
	address := path.Join("source", file)
	if course.IsDeck(file) {
		address = path.Join(path.Base(course.SlidesDir), path.Base(file))
	} else if InDocs(file) {
		address = strings.TrimPrefix(file, "docs/")
	}
	switch {
	case IsFolder(repo, file):
		return path.Join("source", file, "files.html")
	case IsVerbatim(file):
		return address
	case path.Base(file) == "README.md":
		return path.Join(path.Dir(address), "index.html")
	}
	return strings.TrimSuffix(address, ".md") + ".html"
}

// PlayAddress is where the playground is in the built site.
const PlayAddress = "play/index.html"

// PlayLink returns the address that a link such as playground.md?step=04 has in
// the built site, where it opens the playground. A Git host ignores the query,
// and shows the manual.
func PlayLink(from, destination string) (address string, plays bool) {
	file, _, _ := Resolve(from, destination)
	target, _, _ := strings.Cut(destination, "#")
	_, query, plays := strings.Cut(target, "?")
	return PlayAddress + "#" + query, plays && file == "docs/playground.md"
}

// Decks lists the workshop's decks of slides.
func Decks(repo fs.FS) []string {
	files, _ := fs.Glob(repo, course.DecksDir+"/*.md") // the pattern is well formed
	return slices.DeleteFunc(files, func(file string) bool { return !course.IsDeck(file) })
}
