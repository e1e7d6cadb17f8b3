// Package hook lets the playground find a running program's own structures.
// It changes only the copy of a file that the compiler sees, and keeps every line.
package hook

import "regexp"

var (
	packageClause = regexp.MustCompile(`(?m)^package \w+`)
	// These methods run early, or in every turn, and are too few to slow anything.
	method = regexp.MustCompile(`(?m)^func \((\w+) \*(?:server|Table|List|Loop)\) (?:accept|Add|ProcessEvents)\(.*\{$`)
)

// Add returns a file of Go in which a few methods hand their receiver to
// package peek. A file that has none of them is returned as it is.
func Add(source string) string {
	hooked := method.ReplaceAllString(source, "$0 _peek.Note($1);")
	clause := packageClause.FindStringIndex(hooked)
	if hooked == source || clause == nil {
		return source
	}
	return hooked[:clause[1]] + `; import _peek "eventloop/docs/kit/play/peek"` + hooked[clause[1]:]
}
