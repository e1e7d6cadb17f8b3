package replay

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"eventloop/docs/lab/internal/labtest"
	"eventloop/docs/lab/internal/scene"
	"eventloop/docs/lab/internal/story"
)

func committedStories(t *testing.T) []story.Story {
	t.Helper()
	var stories []story.Story
	for _, subject := range scene.Subjects {
		r, err := story.Load(filepath.Join("..", "..", "..", "traces", subject.Name+".jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		stories = append(stories, story.Tell(r))
	}
	return stories
}

// A viewer is a person in front of a page.
type viewer struct {
	*testing.T
	tab context.Context
}

// open shows step 03 beside step 04.
func (v viewer) open(stories []story.Story, fragment string) {
	v.Helper()
	page, err := Page(stories, "step03")
	path := filepath.Join(v.TempDir(), "page.html")
	if err == nil {
		err = os.WriteFile(path, page, 0o600)
	}
	if err == nil {
		err = chromedp.Do(v.tab, chromedp.Navigate("file://"+path+fragment))
	}
	if err != nil {
		v.Fatal(err)
	}
}

func (v viewer) press(keys ...string) {
	v.Helper()
	if err := chromedp.Do(v.tab, chromedp.KeyEvent(strings.Join(keys, ""))); err != nil {
		v.Fatal(err)
	}
}

// set changes a control, as dragging or choosing would.
func (v viewer) set(selector, value, event string) {
	v.Helper()
	labtest.Eval[bool](v.tab, v, fmt.Sprintf(`{
		const control = document.querySelector(%q);
		control.value = %q;
		control.dispatchEvent(new Event(%q));
	}`, selector, value, event))
}

// sees checks the text of all that is visible and matches a selector.
func (v viewer) sees(selector string, want ...string) {
	v.Helper()
	got := labtest.Eval[[]string](v.tab, v, fmt.Sprintf(
		`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent)`, selector))
	if diff := cmp.Diff(append([]string{}, want...), got); diff != "" {
		v.Errorf("%s (-want +got):\n%s", selector, diff)
	}
}

func TestPage(t *testing.T) {
	tab, stories := labtest.Browser(t), committedStories(t)
	for name, check := range map[string]func(viewer, []story.Story){
		"select's long list stands next to epoll's short one": checkSideBySide,
		"keys, buttons and the scrubber move through it":      checkControls,
		"the picker swaps a trace and keeps the act":          checkPicker,
		"traced bytes stay text":                              checkHostileBytes,
		"every moment fits a projector and a phone":           checkFit,
	} {
		t.Run(name, func(t *testing.T) { check(viewer{t, tab}, stories) })
	}
}

func checkSideBySide(v viewer, stories []story.Story) {
	v.open(stories, "#act=6")
	v.sees("#act-title", scene.Acts[scene.Drain])
	v.sees(".call",
		"select(read [listener bob idle1 idle2 idle3 idle4 idle5 idle6 idle7 idle8], write [alice], for ever)",
		"epoll_wait(for ever)")
	v.sees("li.ready", "alicewritable", "alicewritable")
	v.press(kb.ArrowRight)
	v.sees("li[data-state=write]", "alicewants write", "alicewants write")
	v.press(kb.ArrowRight, kb.ArrowRight) // epoll needs one call more, and select waits for it
	v.sees(".mood", "asleep", "asleep")
	v.sees("li[data-state=write]")
	v.press(kb.ArrowRight)
	v.sees(".result", "= alice:read", "= alice:read")
}

func checkControls(v viewer, stories []story.Story) {
	v.open(stories, "")
	v.press(kb.ArrowLeft, kb.ArrowRight, kb.PageDown, kb.PageUp)
	v.sees(".call", "bind(listener)", "bind(listener)")
	v.press(kb.ArrowDown, kb.ArrowDown, kb.ArrowDown, kb.ArrowUp)
	v.sees("#act-number", "3/9")
	v.press(kb.End, kb.ArrowRight)
	v.sees(".mood", "ended", "ended")
	v.set("#scrubber", "2", "input")
	v.sees(".call", "listen(listener)", "listen(listener)")
	labtest.Eval[bool](v.tab, v, `["next", "back", "back"].every(id => !document.getElementById(id).click())`)
	v.sees(".call", "bind(listener)", "bind(listener)")

	v.press(kb.Home, " ")
	v.sees("#play", "Pause")
	labtest.Eval[bool](v.tab, v, `new Promise(done => setInterval(() => {
		if (document.querySelector("#scrubber").valueAsNumber >= 2) done(true);
	}, 20))`)
	v.press(" ")
	v.sees("#play", "Play")

	const background = `getComputedStyle(document.body).backgroundColor`
	before := labtest.Eval[string](v.tab, v, background)
	v.press("t")
	if labtest.Eval[string](v.tab, v, background) == before {
		v.Errorf("T left the background %s", before)
	}
}

func checkPicker(v viewer, stories []story.Story) {
	v.open(stories, "#act=3")
	v.set("section + section select", "step01", "change")
	v.sees(".says", "Wakes: there is something to read from Bob.", "Still asleep, and deaf to all but Alice.")
	v.sees("section + section li:nth-child(3)", "bobin queue")
	v.set("section + section select", "", "change")
	v.sees(".result", "= bob:read")
	v.open(stories, "#beside=none&act=nonsense")
	v.sees(".call", "socket()")
	v.open(stories, "#show=kv")
	shown := labtest.Eval[[]string](v.tab, v, `[...document.querySelectorAll("select")].map(s => s.value)`)
	if diff := cmp.Diff([]string{"kv", "redis"}, shown); diff != "" {
		v.Errorf("the address chose other traces:\n%s", diff)
	}
}

func checkHostileBytes(v viewer, _ []story.Story) {
	const hostile = `</script></title><!--<img src=x onerror="document.body.remove()">&amp;`
	r := story.Recording{Name: "step03", Title: hostile, Events: []story.Event{
		{Kind: story.Read, FDs: []string{"bob"}, Result: len(hostile), Data: hostile},
		{Kind: story.Pipe, FDs: []string{hostile}},
	}}
	v.open([]story.Story{story.Tell(r)}, "")
	v.sees(".result", `= "`+hostile+`"`)
	v.sees("li:first-child b", hostile)
	if n := labtest.Eval[int](v.tab, v, `document.images.length`); n != 0 {
		v.Errorf("the bytes became %d images", n)
	}
}

func checkFit(v viewer, stories []story.Story) {
	v.open(stories, "")
	// A phone may scroll down, but not sideways.
	for _, screen := range []struct{ width, height, tallest int64 }{{1280, 720, 720}, {390, 844, 2 * 844}} {
		if err := chromedp.Do(v.tab, chromedp.EmulateViewport(screen.width, screen.height)); err != nil {
			v.Fatal(err)
		}
		for _, s := range stories {
			v.set("section select", s.Name, "change")
			v.press(kb.Home)
			misfits := labtest.Eval[[]string](v.tab, v, fmt.Sprintf(`{
				const misfits = [], next = document.querySelector("#next"), page = document.documentElement;
				for (; next.ariaDisabled != "true"; next.click()) {
					if (page.scrollWidth > %d || page.scrollHeight > %d) {
						misfits.push(document.querySelector(".call").textContent);
					}
				}
				misfits;
			}`, screen.width, screen.tallest))
			if len(misfits) > 0 {
				v.Errorf("%s overflows %dx%d at %q", s.Name, screen.width, screen.height, misfits)
			}
		}
	}
}
