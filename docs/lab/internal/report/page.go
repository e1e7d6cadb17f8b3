package report

import (
	"fmt"
	"os"
	"strings"
)

// Publish replaces what stands between the lines <!-- measured: NAME --> and
// <!-- /measured --> of a Markdown page, and leaves the rest alone.
func Publish(path, name, content string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	begin, end := "<!-- measured: "+name+" -->", "<!-- /measured -->"
	before, rest, _ := strings.Cut(string(page), begin)
	old, after, found := strings.Cut(rest, end)
	if !found || strings.Contains(old, "<!-- measured:") {
		return fmt.Errorf("%s needs the line %s, and %s after it", path, begin, end)
	}
	return os.WriteFile(path, []byte(before+begin+"\n\n"+strings.TrimSpace(content)+"\n\n"+end+after), 0o666)
}
