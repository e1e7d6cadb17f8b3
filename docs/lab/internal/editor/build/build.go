package build

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// A Host keeps files by name, and runs the tools. It starts with every parcel.
type Host interface {
	// Prefetch says that these will soon be needed.
	Prefetch(names []string)
	Read(name string) ([]byte, error)
	// Run returns what the tool printed, and whether it succeeded.
	Run(Job) (output string, ok bool, err error)
}

// A Job is one run of a tool.
type Job struct {
	Doing  string            `json:"doing"` // for the reader
	Tool   string            `json:"tool"`
	Args   []string          `json:"args"`
	Texts  map[string]string `json:"texts"`  // the text of each of these paths
	Kept   map[string]string `json:"kept"`   // the host's name for each of these
	KeepAs string            `json:"keepAs"` // the name to give to the file /out
}

// A Request is a program with the reader's edits.
type Request struct {
	Target  Target            `json:"target"`
	Files   map[string]string `json:"files"`   // all that the reader may edit
	Changed []string          `json:"changed"` // those that differ from the library's
}

// A Complaint is why a program does not compile, as the compiler would print it.
type Complaint string

func (c Complaint) Error() string { return string(c) }

// A Builder remembers what it has built, and does not build it again.
type Builder struct {
	Host      Host
	libraries map[string]*Library
	made      map[string][32]byte // what each of the host's files was made from
}

// NewBuilder returns a builder that has built nothing.
func NewBuilder(host Host) *Builder {
	return &Builder{host, map[string]*Library{}, map[string][32]byte{}}
}

// Prepare starts to load what a build of the target will need.
func (b *Builder) Prepare(target Target) (*Library, error) {
	if b.libraries[target.Library] == nil {
		text, err := b.Host.Read(target.Library)
		if err != nil {
			return nil, err
		}
		var library Library
		if err := json.Unmarshal(text, &library); err != nil {
			return nil, err
		}
		b.libraries[target.Library] = &library
	}
	library := b.libraries[target.Library]
	order, err := Closure(library.Packages, target.Main)
	var archives []string
	for _, key := range order {
		archives = append(archives, library.Packages[key].Archive)
	}
	b.Host.Prefetch(archives)
	return library, err
}

// Build returns the program as WebAssembly. If the fault is in the reader's
// code, the error is a [Complaint].
func (b *Builder) Build(r Request) ([]byte, error) {
	library, err := b.Prepare(r.Target)
	if err != nil {
		return nil, err
	}
	packages, order, err := library.edited(r)
	if err != nil {
		return nil, err
	}
	link := Job{
		Doing: "Linking", Tool: library.Link, KeepAs: "program " + r.Target.Main, Kept: map[string]string{},
		Args: []string{"link", "-w", "-importcfg=/importcfg", "-o=/out", archivePath(r.Target.Main)},
	}
	var config strings.Builder
	for _, key := range order {
		p := packages[key]
		if p.Archive == "" {
			if p.Archive, err = b.compile(library, packages, key); err != nil {
				return nil, err
			}
			packages[key] = p
		}
		link.Kept[archivePath(key)] = p.Archive
	}
	for _, key := range slices.Sorted(slices.Values(order)) {
		fmt.Fprintf(&config, "packagefile %s=%s\n", packages[key].Path, archivePath(key))
	}
	link.Texts = map[string]string{"/importcfg": config.String()}
	if err := b.run(link); err != nil {
		return nil, err
	}
	program, err := b.Host.Read(link.KeepAs)
	if err != nil {
		return nil, err
	}
	return LimitMemory(program)
}

func (b *Builder) compile(library *Library, packages map[string]Package, key string) (archive string, _ error) {
	p := packages[key]
	job := Job{Doing: "Compiling " + p.Dir, Tool: library.Compile, KeepAs: key, Kept: map[string]string{}, Texts: map[string]string{}}
	var config strings.Builder
	for _, imported := range slices.Sorted(maps.Keys(p.Imports)) {
		job.Kept[archivePath(p.Imports[imported])] = packages[p.Imports[imported]].Archive
		fmt.Fprintf(&config, "packagefile %s=%s\n", imported, archivePath(p.Imports[imported]))
	}
	for _, files := range []map[string]string{p.Files, p.Added} {
		for name, text := range files {
			job.Texts[Root+name] = text
		}
	}
	job.Args = append([]string{
		"compile", "-p=" + p.Path, "-lang=" + library.Language, "-complete", "-nolocalimports", "-dwarf=false",
		"-trimpath=" + path.Clean(Root) + "=>eventloop", "-importcfg=/importcfg", "-pack", "-o=/out",
	}, slices.Sorted(maps.Keys(job.Texts))...)
	job.Texts["/importcfg"] = config.String()
	return key, b.run(job)
}

// run does a job, unless it has been done already with the same inputs.
func (b *Builder) run(job Job) error {
	inputs := fmt.Appendf(nil, "%q %q", job.Args, job.Texts) // a map prints in order
	for _, file := range slices.Sorted(maps.Keys(job.Kept)) {
		inputs = fmt.Append(inputs, job.Kept[file], b.made[job.Kept[file]])
	}
	sum := sha256.Sum256(inputs)
	if b.made[job.KeepAs] == sum {
		return nil
	}
	output, ok, err := b.Host.Run(job)
	if err != nil {
		return err
	} else if !ok {
		return Complaint(output)
	}
	b.made[job.KeepAs] = sum
	return nil
}

func archivePath(key string) string { return "/pkg/" + strings.ReplaceAll(key, " ", "") + ".a" }
