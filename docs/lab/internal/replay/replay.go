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
	Shown   [2]string         `json:"shown"`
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

// Page returns a page that holds all the stories, and opens on the one called
// name beside the one called neighbour.
func Page(stories []story.Story, name, neighbour string) ([]byte, error) {
	d := data{Acts: scene.Acts, Shown: [2]string{name, neighbour}}
	title := ""
	for _, s := range stories {
		if err := d.add(s); err != nil {
			return nil, err
		}
		if s.Name == name {
			title = s.Title
		}
	}
	var out bytes.Buffer
	err := page.Execute(&out, struct {
		Title  string
		Style  template.CSS
		Script template.JS
		Data   data
	}{title, template.CSS(style), template.JS(script), d})
	return out.Bytes(), err
}
