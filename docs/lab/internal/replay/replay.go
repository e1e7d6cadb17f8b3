// Package replay makes the self-contained page that steps through stories.
package replay

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"html/template"
	"slices"

	"eventloop/docs/lab/internal/scene"
	"eventloop/docs/lab/internal/story"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed page.js
	script string

	page = template.Must(template.New("page").Parse(markup))
)

// data is the type Data of page.js.
type data struct {
	Acts    []string          `json:"acts"`
	Frames  []json.RawMessage `json:"frames"`
	Stories []packed          `json:"stories"`
	First   string            `json:"first"`
	Beside  map[string]string `json:"beside"`
}

// A packed story points to its frames, because stories have many in common.
type packed struct {
	story.Story
	Frames []int `json:"frames"`
}

func (d *data) add(s story.Story) error {
	p := packed{Story: s}
	for _, frame := range s.Frames {
		encoded, err := json.Marshal(frame)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(d.Frames, func(f json.RawMessage) bool { return bytes.Equal(f, encoded) })
		if i < 0 {
			i, d.Frames = len(d.Frames), append(d.Frames, encoded)
		}
		p.Frames = append(p.Frames, i)
	}
	d.Stories = append(d.Stories, p)
	return nil
}

// Page returns a page that holds all the stories. It opens on the one that its
// address names, or else on first.
func Page(stories []story.Story, first string) ([]byte, error) {
	d := data{Acts: scene.Acts, First: first, Beside: map[string]string{}}
	for _, subject := range scene.Subjects {
		d.Beside[subject.Name] = subject.Neighbour
	}
	for _, s := range stories {
		if err := d.add(s); err != nil {
			return nil, err
		}
	}
	var out bytes.Buffer
	err := page.Execute(&out, struct {
		Style  template.CSS
		Script template.JS
		Data   data
	}{template.CSS(style), template.JS(script), d})
	return out.Bytes(), err
}
