package main

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/manuscript"
	"eventloop/docs/lab/internal/stages"
)

// forTeachers is what the students' archive leaves out. It keeps the hints and starters.
var forTeachers = []string{
	course.AnswersDir + "/exercises/*/solution.*", course.AnswersDir + "/exercises/*/overlay.json",
	course.AnswersDir + "/exercises/*/wrong.txt", course.AnswersDir + "/stages/*.wrong.txt",
	stages.AnswerDir + "/*.*", stages.SourceDir + "/*", "docs/workshop/guide.md",
}

// withhold turns a copy of the course into the students' copy.
func withhold(stage string) error {
	repo := os.DirFS(stage)
	start, err1 := stages.Files(stage, 0)
	files, err2 := manuscript.Files(repo)
	flags, err3 := answerFlags(repo)
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	var problems []error
	for _, file := range files {
		if matchesAny(forTeachers, file) {
			problems = append(problems, os.Remove(filepath.Join(stage, file)))
		} else if path.Ext(file) == ".md" {
			problems = append(problems, rewrite(repo, stage, file, flags))
		}
	}
	// With stage 0 as the whole source, make new and the playground work as before.
	for name, text := range start {
		problems = append(problems, course.WriteFile(filepath.Join(stage, stages.SourceDir, name+".txt"), []byte(text)),
			course.WriteFile(filepath.Join(stage, stages.AnswerDir, name), []byte(text)))
	}
	return errors.Join(problems...)
}

// answerFlags returns the flags that our answer to the stages defines.
func answerFlags(repo fs.FS) (flags []string, _ error) {
	text, err := fs.ReadFile(repo, stages.SourceDir+"/main.go.txt")
	for _, m := range regexp.MustCompile(`flag\.\w+\("([\w-]+)"`).FindAllSubmatch(text, -1) {
		flags = append(flags, "-"+string(m[1]))
	}
	return flags, err
}

var (
	lastFold = regexp.MustCompile(`(?s)\n<details>\s*<summary>Why.*?</details>\n`)
	comment  = regexp.MustCompile(`(?s)<!--.*?-->\n?`)
	// forMarp matches a comment that sets a slide's look, and is not a note.
	forMarp    = regexp.MustCompile(`^<!--\s*_?(class|paginate|header|footer|color|background\w*):`)
	inlineLink = regexp.MustCompile(`\[([^][]+)\]\(([^)\s]+)\)`)
	mention    = regexp.MustCompile(`docs/(answers|workshop)/[\w./-]*\w`)
)

// rewrite takes the answers and notes out of a page, and its links to what has gone.
func rewrite(repo fs.FS, stage, file string, flags []string) error {
	text, err := course.AsText(fs.ReadFile(repo, file))
	if err != nil {
		return err
	}
	withheld := func(file string) bool { return matchesAny(forTeachers, file) }
	if strings.HasPrefix(file, course.AnswersDir+"/") {
		text = lastFold.ReplaceAllString(text, "")
	}
	text = comment.ReplaceAllStringFunc(text, func(comment string) string {
		isDirective := manuscript.DirectivePattern.MatchString(comment)
		switch {
		case isDirective && slices.ContainsFunc(mention.FindAllString(comment, -1), withheld):
			return "<!-- sketch -->\n" // what a chapter quotes stays, but can no longer be checked
		case course.IsDeck(file) && !isDirective && !forMarp.MatchString(comment):
			return ""
		}
		return comment
	})
	text = inlineLink.ReplaceAllStringFunc(text, func(link string) string {
		parts := inlineLink.FindStringSubmatch(link)
		if target, _, local := manuscript.Resolve(file, parts[2]); local && withheld(target) {
			return parts[1] + " (not in the students' copy)"
		}
		return link
	})
	// The checker of the pages would miss these.
	gone := slices.Concat(
		slices.DeleteFunc(mention.FindAllString(text, -1), func(name string) bool { return !withheld(name) }),
		slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return !strings.Contains(text, "`"+flag) }))
	if len(gone) > 0 {
		text += "\n<!-- unchecked: " + strings.Join(gone, " ") + " -->\n"
	}
	return course.WriteFile(filepath.Join(stage, file), []byte(text))
}
