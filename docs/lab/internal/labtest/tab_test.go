//go:build release

package labtest

import "testing"

func TestATabTakesRealClicksAndKeys(t *testing.T) {
	EachBrowser(t, func(t *testing.T, tab *Tab) {
		t.Helper()
		tab.Go("data:text/html,<input>")
		tab.Click("input")
		tab.Press("old" + KeyControl + "a")
		tab.Press("nw" + KeyLeft + "e")
		if got := tab.Eval(`document.querySelector(%s).value`, "input"); got != "new" {
			t.Errorf("the field holds %q", got)
		}
	})
}
