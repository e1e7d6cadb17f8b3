package playground

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/proc"
)

// loopDir is where the reader's own loop seems to be. It is built as a part of
// the course's module, because the driver and the model are there.
const loopDir = "your/loop"

// A mine is the reader's own program.
type mine struct {
	Title   string `json:"title"`
	Chapter int    `json:"chapter"` // whose view suits it
	ID      string `json:"id"`      // for the editor

	dir   string // from the top of the course
	start string // [editor.Options.Mine]
}

// readMine returns nil if the reader has asked for none.
func (b *builder) readMine() (*mine, error) {
	if b.Name == "" && b.Loop == "" {
		return nil, nil
	}
	dir, err := proc.FindLearner(b.Root, b.Loop, b.Name)
	if err != nil {
		return nil, err
	}
	name := filepath.Base(dir)
	if b.Name != "" {
		step, err := course.ParseStep(filepath.Base(filepath.Dir(filepath.Dir(dir))))
		return &mine{Title: "Your " + name, Chapter: step.Number, ID: name, dir: path.Join(step.Dir, "exercises", name), start: name}, err
	}

	b.mains = append(b.mains, loopDir)
	if err := b.read(dir, loopDir); err != nil {
		return nil, err
	}
	goMod, _ := os.ReadFile(filepath.Join(dir, "go.mod")) // a folder of the course has none
	if module := modfile.ModulePath(goMod); module != "" {
		for file, text := range b.sources {
			if strings.HasPrefix(file, loopDir+"/") {
				b.sources[file] = strings.ReplaceAll(text, `"`+module+"/", `"eventloop/`+loopDir+"/")
			}
		}
	}
	return &mine{Title: "Your loop: " + name, Chapter: len(course.Steps), ID: "stage01", dir: loopDir, start: dir}, nil
}
