package cli

import (
	"flag"
	"testing"
	"time"
)

func TestTimeoutsAreReadAsPeopleTypeThem(t *testing.T) {
	flag.CommandLine = flag.NewFlagSet("test", flag.ContinueOnError)
	timeout := Timeout("idle", 0, "")
	if *timeout != Never {
		t.Errorf("a default of 0 is %v, want Never", *timeout)
	}
	for text, want := range map[string]time.Duration{
		"30s": 30 * time.Second, "5": 5 * time.Second, "1.5": 1500 * time.Millisecond,
		"200 MS": 200 * time.Millisecond, "0": Never, "0s": Never,
	} {
		if err := flag.Set("idle", text); err != nil || *timeout != want {
			t.Errorf("-idle %q gives %v, %v, want %v", text, *timeout, err, want)
		}
	}
	for _, text := range []string{"", "-1s", "soon"} {
		if flag.Set("idle", text) == nil {
			t.Errorf("-idle %q was accepted", text)
		}
	}
}
