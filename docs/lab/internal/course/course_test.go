package course

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestStepIsReadAsPeopleTypeIt(t *testing.T) {
	for _, typed := range []string{
		"3", "03", "step3", "step03", " Step 03 ", "STEP03-Select", "./step03-select/", "03-select",
	} {
		if got, err := ParseStep(typed); err != nil || got.Dir != "step03-select" {
			t.Errorf("ParseStep(%q) = %v, %v; want step 03", typed, got, err)
		}
	}
}

func TestUnknownStepIsRefusedWithTheChoices(t *testing.T) {
	for _, typed := range []string{"", "0", "8", "-3", "33", "step", "step03-epoll"} {
		if _, err := ParseStep(typed); err == nil || !strings.Contains(err.Error(), "01 to 07") {
			t.Errorf("ParseStep(%q) gave error %v; want one that lists the steps", typed, err)
		}
	}
}

func TestRootIsFoundFromInsideAndOnlyFromInside(t *testing.T) {
	root, err := Root()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(root, "docs/lab/internal/course/course.go")); err != nil {
		t.Error(err)
	}
	t.Chdir("/")
	if root, err := Root(); err == nil {
		t.Errorf("found a root, %s, from outside", root)
	}
}
