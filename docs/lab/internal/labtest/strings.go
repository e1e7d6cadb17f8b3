package labtest

import "encoding/json"

// Strings is [Tab.Eval] for an array, or for several values with commas between them.
func (t *Tab) Strings(expression string) (values []string) {
	t.tb.Helper()
	must(t.tb, json.Unmarshal([]byte(t.Eval("JSON.stringify(["+expression+"].flat().map(String))")), &values))
	return values
}
