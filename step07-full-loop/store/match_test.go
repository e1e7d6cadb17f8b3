package store

import (
	"slices"
	"strings"
	"testing"
)

func TestPatternsMatchAsInRedis(t *testing.T) {
	names := []string{"", "a", "ab", "abab", "b", "*", "]"}
	for pattern, want := range map[string]string{
		"*": ",a,ab,abab,b,*,]", "a*": "a,ab,abab", "*ab": "ab,abab", "a*a*b": "abab", "?": "a,b,*,]",
		"[b-a]": "a,b", "[^a]": "b,*,]", `\*`: "*", `[\]]`: "]", "[a": "a", "[]": "", "A": "",
	} {
		got := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !Match([]byte(pattern), []byte(name)) })
		if strings.Join(got, ",") != want {
			t.Errorf("%s matches %q, want %s", pattern, got, want)
		}
	}
}

func TestManyStarsAreNotExponential(t *testing.T) {
	if Match([]byte(strings.Repeat("a*", 200)+"b"), []byte(strings.Repeat("a", 2000))) {
		t.Error("it matched")
	}
}
