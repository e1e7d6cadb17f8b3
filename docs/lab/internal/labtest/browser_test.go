package labtest

import "testing"

func TestBrowserEvaluatesScripts(t *testing.T) {
	if got := Eval[int](Browser(t), t, "Promise.resolve(6 * 7)"); got != 42 {
		t.Errorf("got %d", got)
	}
}
