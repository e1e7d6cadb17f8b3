package build

import (
	"encoding/binary"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// loopWatcher ends the file that [WatchLoops] needs in the package. WebAssembly
// has one thread and never interrupts it, so without this a long loop would
// starve every other goroutine, and nobody could say which loop it was.
const loopWatcher = `

import (
	_runtime "runtime"
	_js "syscall/js"
)

var _laps uint32

func _lap(place string) {
	if _laps++; _laps%4096 == 0 {
		_js.Global().Call("looping", place)
		_runtime.Gosched()
	}
}
`

// WatchLoops starts the body of each loop with a call of _lap, and keeps every
// line and column. It also returns the name of the file's package.
func WatchLoops(name, text string) (watched, packageName string) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
	if err != nil {
		return text, file.Name.Name // the compiler will explain
	}
	var starts []token.Pos
	for node := range ast.Preorder(file) {
		switch loop := node.(type) {
		case *ast.ForStmt:
			starts = append(starts, loop.Body.Lbrace+1)
		case *ast.RangeStmt:
			starts = append(starts, loop.Body.Lbrace+1)
		}
	}
	slices.Sort(starts)
	var out strings.Builder
	copied := 0
	for _, start := range starts {
		at := positions.Position(start)
		fmt.Fprintf(&out, "%s_lap(%q);/*line :%d:%d*/", text[copied:at.Offset], fmt.Sprint(name, ":", at.Line), at.Line, at.Column)
		copied = at.Offset
	}
	return out.String() + text[copied:], file.Name.Name
}

// MostMemory is how large the reader's program may grow, as on the command line.
const MostMemory = 512 << 20

// LimitMemory gives a program's memory a maximum, which Go's linker leaves out.
// At the maximum Go itself ends the program, and prints where it was.
func LimitMemory(program []byte) ([]byte, error) {
	const header, memorySection, page = 8, 5, 64 << 10
	for at := header; at < len(program); {
		size, n := binary.Uvarint(program[at+1:])
		body := at + 1 + n
		end := body + int(size)
		if n <= 0 || end > len(program) {
			break
		} else if program[at] != memorySection {
			at = end
			continue
		}
		// The section is the count of memories, whether there is a maximum, and the minimum.
		if minimum, _ := binary.Uvarint(program[body+2 : end]); minimum*page > MostMemory {
			return nil, Complaint(fmt.Sprintf("the program's variables take more than %d MiB of memory", MostMemory>>20))
		}
		limits := binary.AppendUvarint(append([]byte{1, 1}, program[body+2:end]...), MostMemory/page)
		return slices.Concat(program[:at], []byte{memorySection, byte(len(limits))}, limits, program[end:]), nil
	}
	return nil, errors.New("the linker wrote a program that has no memory")
}
