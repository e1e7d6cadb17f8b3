package build

import (
	"archive/zip"
	"bytes"
	"errors"
	"go/format"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
)

// Format is gofmt. Its error is a [Complaint].
func Format(name, text string) (string, error) {
	// format.Source would also take a fragment, and does not know the name.
	if _, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution); err != nil {
		var all strings.Builder
		scanner.PrintError(&all, err)
		return "", Complaint(all.String())
	}
	formatted, err := format.Source([]byte(text))
	return string(formatted), err
}

// Zip packs files under their own paths, so that they unpack into place at the top of the course.
func Zip(files map[string]string, modified time.Time) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified})
		if err == nil {
			_, err = io.WriteString(file, files[name])
		}
		if err != nil {
			return nil, errors.Join(err, archive.Close())
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}
