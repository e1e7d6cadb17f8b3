package editor

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"eventloop/docs/kit/kernel/overlay"
	"eventloop/docs/lab/internal/catalogue"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/editor/build"
	"eventloop/docs/lab/internal/proc"
	"eventloop/docs/lab/internal/stages"
)

// A project is a step, an exercise or a stage. editor.d.ts describes its fields.
type project struct {
	ID      string            `json:"id"`
	Title   string            `json:"title"`
	Step    int               `json:"step"`
	Args    []string          `json:"args,omitempty"`
	Shelf   string            `json:"shelf"`
	Dir     string            `json:"dir"`
	First   string            `json:"first"`
	Starter map[string]string `json:"starter"`
	Fixed   map[string]string `json:"fixed,omitempty"`
	Module  map[string]string `json:"module,omitempty"`
	Ours    []sample          `json:"ours,omitempty"`
	Task    template.HTML     `json:"task,omitempty"`
	Hints   template.HTML     `json:"hints,omitempty"`
	Run     *build.Target     `json:"run,omitempty"`
	Server  *build.Target     `json:"server,omitempty"`
	Tests   *build.Target     `json:"tests,omitempty"`
	Checks  []check           `json:"checks,omitempty"`

	group string
}

// A sample is code of ours that the reader may ask for.
type sample struct {
	Title string            `json:"title"`
	Files map[string]string `json:"files"`
}

// A check is one run of the tests.
type check struct {
	Name string `json:"name"`
	Run  string `json:"run"`
}

const (
	ownLoop = "myloop"
	// firstRedisChapter is where the reader's loop starts to take -redis.
	firstRedisChapter = 8
)

// A shop has the two libraries: one to play with, and one for the checks.
type shop struct {
	Options
	play, checks *library
}

func (o Options) projects(ctx context.Context, t tools) (all []project, _ error) {
	exercises, err := catalogue.Load(o.Root)
	if err != nil {
		return nil, err
	}
	programs, tested := []string{stages.AnswerDir}, []string{stages.Dir}
	starters := map[string]string{} // the reader's own answers may not even compile
	for _, step := range course.Steps {
		programs = append(programs, step.Dir)
	}
	for _, e := range exercises {
		if tested = append(tested, e.Dir()); isServer(e) {
			programs = append(programs, e.Dir())
		}
		starters[e.Path(catalogue.AnswerFile)] = e.Path(catalogue.StarterFile)
	}
	model, err := overlay.Build(overlay.Options{Root: o.Root, Base: starters, Signals: true, Out: filepath.Join(o.Folder.Cache, "model")})
	if err != nil {
		return nil, err
	}
	s := shop{Options: o}
	if s.checks, err = o.export(ctx, t, model, append(tested, stages.AnswerDir), true); err != nil {
		return nil, err
	}
	play, err := o.withStarters(model, starters)
	if err != nil {
		return nil, err
	}
	if s.play, err = o.export(ctx, t, play, programs, false); err != nil {
		return nil, err
	}

	for _, step := range course.Steps {
		p, err := s.step(step)
		if all = append(all, p); err != nil {
			return nil, err
		}
	}
	own, err := s.stages()
	if all = append(all, own...); err != nil {
		return nil, err
	}
	for _, e := range exercises {
		p, err := s.exercise(e)
		if all = append(all, p); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// withStarters returns the overlay for Run, with the starters that model has.
func (o Options) withStarters(model overlay.Overlay, starters map[string]string) (overlay.Overlay, error) {
	play := overlay.Overlay{Path: filepath.Join(o.Folder.Cache, "wasm", "overlay.json"), Replace: maps.Clone(o.Play.Replace)}
	for file := range starters {
		play.Replace[file] = model.Replace[file]
	}
	return play, writeJSON(play.Path, play)
}

func isServer(e catalogue.Exercise) bool {
	_, err := os.Stat(e.Path("main.go"))
	return err == nil
}

// step offers every lesson file that goes into the step's program.
func (s shop) step(step course.Step) (project, error) {
	p := project{
		ID: "step" + step.ID(), Title: "Step " + step.ID() + ": " + step.Title, group: "The steps", Step: step.Number,
		Shelf: step.Dir, Dir: step.Dir, First: step.Dir + "/server.go", Starter: map[string]string{},
		Run: &build.Target{Library: s.play.parcel, Main: module + step.Dir},
	}
	used, err := build.Closure(s.play.Packages, p.Run.Main)
	for _, key := range used {
		for name := range s.play.Packages[key].Files {
			if strings.HasPrefix(name, "step") && err == nil {
				p.Starter[name], err = course.ReadText(filepath.Join(s.Root, name))
			}
		}
	}
	return p, err
}

func (s shop) exercise(e catalogue.Exercise) (p project, err error) {
	answer := path.Join(e.Dir(), catalogue.AnswerFile)
	p = project{
		ID: e.Name, Title: e.Name, group: "Exercises", Step: e.Step.Number, Shelf: e.Name, Dir: e.Dir(), First: answer,
		Starter: map[string]string{}, Fixed: map[string]string{}, Checks: []check{{e.Name, "."}},
		Tests: &build.Target{Library: s.checks.parcel, Main: module + e.Dir() + ".test"},
	}
	if isServer(e) {
		p.Run = &build.Target{Library: s.play.parcel, Main: module + e.Dir()}
	}
	for name := range s.checks.Packages[fmt.Sprintf("%s%s [%s]", module, e.Dir(), p.Tests.Main)].Files {
		if name != answer && err == nil {
			p.Fixed[name], err = e.Read(path.Base(name))
		}
	}
	starter := catalogue.StarterFile
	if s.Mine == e.Name {
		starter = catalogue.AnswerFile
	}
	var errs [4]error
	p.Starter[answer], errs[0] = e.Read(starter)
	p.Task, errs[1] = s.Render(path.Join(e.Dir(), catalogue.TaskFile))
	p.Hints, errs[2] = s.Render(path.Join(course.AnswersDir, "exercises", e.Name, catalogue.HintsFile))
	if solution, err := e.Solution(); !errors.Is(err, catalogue.ErrNoSolutions) {
		p.Ours, errs[3] = []sample{{"Our answer", map[string]string{answer: solution}}}, err
	}
	return p, errors.Join(append(errs[:], err)...)
}

// stages returns a project for each stage. They share one shelf, as they are one program.
func (s shop) stages() (all []project, _ error) {
	list, err := stages.List(s.Root)
	if err != nil {
		return nil, err
	}
	ours := make([]map[string]string, len(list)+1)
	for n := range ours {
		files, err := stages.Files(s.Root, n)
		if err != nil {
			return nil, err
		}
		ours[n] = inOwnLoop(files)
	}
	goModule, err := proc.Package{Root: s.Root, Dir: filepath.Join(s.Root, stages.AnswerDir)}.Module()
	if err != nil {
		return nil, err
	}
	goModule[course.LoopMarker] = "This folder is a learner's own loop, started in the playground.\n"
	starter, err := s.ownFiles()
	if err != nil {
		return nil, err
	} else if len(starter) == 0 {
		starter = ours[0]
	}
	var earlier []check
	for _, stage := range list {
		n := stage.Number
		this := check{fmt.Sprint("Stage ", n), fmt.Sprintf("^TestStage%02d", n)}
		p := project{
			ID: fmt.Sprintf("stage%02d", n), Title: fmt.Sprintf("Stage %d: %s", n, stage.Title), group: "Your own loop",
			Step: min(stage.Chapter, len(course.Steps)), Shelf: ownLoop, Dir: ownLoop, First: ownLoop + "/main.go", Starter: starter,
			Module: inOwnLoop(goModule),
			Run:    &build.Target{Library: s.play.parcel, Main: module + stages.AnswerDir, Own: ownLoop},
			Server: &build.Target{Library: s.checks.parcel, Main: module + stages.AnswerDir, Own: ownLoop},
			Tests:  &build.Target{Library: s.checks.parcel, Main: module + stages.Dir + ".test"},
			Checks: slices.Concat([]check{this}, earlier),
		}
		if earlier = append(earlier, this); stage.Chapter >= firstRedisChapter {
			p.Args = []string{"-redis"}
		}
		for _, upTo := range []int{n - 1, n} {
			if !maps.Equal(ours[upTo], ours[0]) { // a students' archive has no answers
				p.Ours = append(p.Ours, sample{fmt.Sprint("Our loop after stage ", upTo), ours[upTo]})
			}
		}
		var taskErr error
		p.Task, taskErr = s.Render(stage.Task)
		if p.Hints, err = s.Render(stage.Hints); err != nil || taskErr != nil {
			return nil, errors.Join(err, taskErr)
		}
		all = append(all, p)
	}
	return all, nil
}

// inOwnLoop returns files under the paths that they have in the reader's loop.
func inOwnLoop(files map[string]string) map[string]string {
	moved := map[string]string{}
	for name, text := range files {
		moved[path.Join(ownLoop, name)] = text
	}
	return moved
}

// ownFiles reads the reader's loop, if Mine is a folder.
func (s shop) ownFiles() (files map[string]string, err error) {
	files = map[string]string{}
	entries, _ := os.ReadDir(s.Mine) // it may be empty, or an exercise's name
	for _, entry := range entries {
		if name := entry.Name(); path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") && err == nil {
			files[path.Join(ownLoop, name)], err = course.ReadText(filepath.Join(s.Mine, name))
		}
	}
	return files, err
}
