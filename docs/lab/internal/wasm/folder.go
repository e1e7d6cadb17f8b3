package wasm

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"eventloop/docs/lab/internal/course"
)

//go:embed assets/*.js
var assets embed.FS

// A Folder is the part of the site that holds a page and what it runs.
type Folder struct {
	Dir   string
	Cache string // keeps built programs and packed parcels between builds
}

// Add stores content as a parcel, and returns the name to give to loadParcel
// in the page. A parcel is a script that holds gzip as text, because a page
// from file:// may load a script, but may not fetch a file.
func (f Folder) Add(content []byte) (name string, _ error) {
	name = fmt.Sprintf("%.10x", sha256.Sum256(content))
	cached := filepath.Join(f.Cache, "packed", name+".js")
	script, err := os.ReadFile(cached)
	// A build that was stopped may have left half a file.
	if err != nil || !bytes.HasSuffix(script, []byte(";\n")) {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, err := packer.Write(content)
		if err := errors.Join(err, packer.Close()); err != nil {
			return "", err
		}
		script = fmt.Appendf(nil, "document.currentScript.parcel = \"%s\";\n", sevenBits(packed.Bytes()))
		if err := course.WriteFile(cached, script); err != nil {
			return "", err
		}
	}
	return name, course.WriteFile(filepath.Join(f.Dir, "parcels", name+".js"), script)
}

// sevenBits is like base64, with seven bits to a character and not six, which
// keeps a step within 2 MB. The four characters that cannot stand in a string
// get an eighth bit, which the page ignores.
func sevenBits(data []byte) (text []byte) {
	var held, bits uint
	put := func() {
		bits -= 7
		letter := rune(held >> bits & 127)
		if letter == '"' || letter == '\\' || letter == '\n' || letter == '\r' {
			letter += 128
		}
		text = utf8.AppendRune(text, letter)
	}
	for _, b := range data {
		for held, bits = held<<8|uint(b), bits+8; bits >= 7; {
			put()
		}
	}
	if bits > 0 {
		held, bits = held<<(7-bits), 7
		put()
	}
	return text
}

// AddFile is [Folder.Add] for the contents of a file.
func (f Folder) AddFile(file string) (name string, _ error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	return f.Add(content)
}

// WriteRuntime writes wasm.js, which gives a page loadParcel, Process and Go.
func (f Folder) WriteRuntime(ctx context.Context) error {
	dir, err := Go(ctx, "", "finding Go", "list", "-f={{.Root}}", "runtime")
	if err != nil {
		return err
	}
	glue, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	asset := func(name string) string {
		text, _ := assets.ReadFile("assets/" + name) // it is embedded
		return string(text)
	}
	// A worker from file:// can load nothing, so it is made from one string.
	worker, err := json.Marshal(string(glue) + asset("files.js") + asset("process.js") + asset("worker.js"))
	if err != nil {
		return err
	}
	page := fmt.Sprintf("%s%s%sProcess.source = %s;\n", glue, asset("parcel.js"), asset("process.js"), worker)
	return course.WriteFile(filepath.Join(f.Dir, "wasm.js"), []byte(page))
}
