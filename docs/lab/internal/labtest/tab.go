package labtest

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"time"
)

// Keys for [Tab.Press]. A modifier stays down for the rest of that call.
const (
	KeyBackspace = "\uE003"
	KeyTab       = "\uE004"
	KeyEnter     = "\uE006"
	KeyEscape    = "\uE00C"
	KeyEnd       = "\uE010"
	KeyHome      = "\uE011"
	KeyLeft      = "\uE012"
	KeyUp        = "\uE013"
	KeyRight     = "\uE014"
	KeyDown      = "\uE015"
	KeyShift     = "\uE008"
	KeyControl   = "\uE009"
)

// A Tab is a page in a real browser. Its methods end the test if they fail.
type Tab struct {
	Downloads string // the folder to which it saves files

	tb      testing.TB
	session *session
	context string
}

func (t *Tab) do(method string, params object) json.RawMessage {
	t.tb.Helper()
	result, err := t.session.call(method, params)
	must(t.tb, err)
	return result
}

// For returns the same tab, for use in a subtest.
func (t *Tab) For(tb testing.TB) *Tab {
	tb.Helper()
	return &Tab{t.Downloads, tb, t.session, t.context}
}

// Another opens a window of the same browser, so that both stay in front.
func (t *Tab) Another() *Tab {
	t.tb.Helper()
	var created struct{ Context string }
	must(t.tb, json.Unmarshal(t.do("browsingContext.create", object{"type": "window"}), &created))
	another := &Tab{t.Downloads, t.tb, t.session, created.Context}
	another.Resize(1280, 800)
	return another
}

// Go loads a page afresh, even if only the part after # is new.
func (t *Tab) Go(url string) {
	t.tb.Helper()
	for _, url := range []string{"about:blank", url} {
		t.do("browsingContext.navigate", object{"context": t.context, "url": url, "wait": "complete"})
	}
}

// Reload loads the page again.
func (t *Tab) Reload() {
	t.tb.Helper()
	t.do("browsingContext.reload", object{"context": t.context, "wait": "complete"})
}

// Preload has a script run in every later page, before that page's own.
func (t *Tab) Preload(script string) {
	t.tb.Helper()
	t.do("script.addPreloadScript", object{"functionDeclaration": "() => {" + script + "}", "contexts": []string{t.context}})
}

// Resize sets the size of the page's window.
func (t *Tab) Resize(width, height int) {
	t.tb.Helper()
	t.do("browsingContext.setViewport", object{"context": t.context, "viewport": object{"width": width, "height": height}})
}

// Eval returns the value of a JavaScript expression, which may use await, as
// text. The arguments fill in its %s verbs, as JavaScript strings.
func (t *Tab) Eval(expression string, args ...string) string {
	t.tb.Helper()
	if len(args) > 0 {
		var quoted []any
		for _, arg := range args {
			text, _ := json.Marshal(arg) // a string cannot fail
			quoted = append(quoted, text)
		}
		expression = fmt.Sprintf(expression, quoted...)
	}
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails struct{ Text string }
	}
	must(t.tb, json.Unmarshal(t.do("script.evaluate", object{
		"expression": "(async () => String(await (" + expression + ")))()", "target": object{"context": t.context}, "awaitPromise": true,
	}), &reply))
	if reply.ExceptionDetails.Text != "" {
		t.tb.Fatalf("%.200s: %s", expression, reply.ExceptionDetails.Text)
	}
	return reply.Result.Value
}

// Wait waits until an expression, as for [Tab.Eval], is truthy.
func (t *Tab) Wait(condition string, args ...string) {
	t.tb.Helper()
	for deadline := time.Now().Add(Patience); t.Eval("!!("+condition+")", args...) != "true"; time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.tb.Fatalf("waited %v for %s %q. The page says:\n%.3000s", Patience, condition, args, t.Text("body"))
		}
	}
}

// Text returns the visible text of the first element that a selector finds, or "".
func (t *Tab) Text(selector string) string {
	t.tb.Helper()
	return t.Eval(`document.querySelector(%s)?.innerText ?? ""`, selector)
}

// Press types each character, or presses each key, in turn.
func (t *Tab) Press(keys string) {
	t.tb.Helper()
	var actions, releases []object
	for _, r := range keys {
		down, up := object{"type": "keyDown", "value": string(r)}, object{"type": "keyUp", "value": string(r)}
		if actions = append(actions, down); string(r) == KeyShift || string(r) == KeyControl {
			releases = append(releases, up)
		} else {
			actions = append(actions, up)
		}
	}
	t.perform("key", append(actions, releases...))
}

// Click scrolls to the first element that a selector finds, and clicks it with
// the mouse. It fails if the page moves meanwhile, so that the click misses.
func (t *Tab) Click(selector string) {
	t.tb.Helper()
	t.Settle()
	var x, y int
	_, err := fmt.Sscanf(t.Eval(`[document.querySelector(%s)].map((target) => {
		target.scrollIntoView({ block: "center", behavior: "instant" });
		addEventListener("click", (event) => { globalThis.missed = target.contains(event.target) ? "" : event.target.outerHTML; }, { capture: true, once: true });
		const box = target.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
	})`, selector), "%d,%d", &x, &y)
	must(t.tb, err)
	t.perform("pointer", []object{{"type": "pointerMove", "x": x, "y": y}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}})
	if hit := t.Eval(`globalThis.missed ?? ""`); hit != "" {
		t.tb.Fatalf("a click on %s missed, and hit %.200s", selector, hit)
	}
}

// Settle waits until the page has been drawn. Firefox scrolls to the caret only then, and not when text is typed.
func (t *Tab) Settle() {
	t.tb.Helper()
	t.Eval(`new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))`)
}

func (t *Tab) perform(device string, actions []object) {
	t.tb.Helper()
	t.do("input.performActions", object{"context": t.context, "actions": []object{{"type": device, "id": device, "actions": actions}}})
}

// Glance writes what is in the window to a PNG file.
func (t *Tab) Glance(file string) {
	t.tb.Helper()
	var shot struct{ Data []byte }
	must(t.tb, json.Unmarshal(t.do("browsingContext.captureScreenshot", object{"context": t.context}), &shot))
	must(t.tb, os.WriteFile(file, shot.Data, 0o666))
}
