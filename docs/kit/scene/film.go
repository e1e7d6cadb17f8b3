package scene

import (
	"os"
	"testing"

	"eventloop/docs/kit/kernel"
	"eventloop/docs/kit/recording"
)

// RecordingEnv names the variable that says where to save a failed scene, for the playground's viewer.
const RecordingEnv = "EVENTLOOP_RECORDING"

// A film is a scene's last frames. A nil one records nothing.
type film struct {
	narrator recording.Narrator
	frames   []recording.Frame
}

func (f *film) call(k *kernel.Kernel, call *kernel.Call, sleeping bool) {
	if f != nil {
		f.frames = keepLast(f.frames, f.narrator.Call(call, sleeping, k.State()), mostFrames)
	}
}

func (f *film) act(k *kernel.Kernel, says string) {
	if f != nil {
		frame := f.narrator.Act(says+".", k.State())
		if len(f.frames) > 0 {
			frame.Stack = f.frames[len(f.frames)-1].Stack // the program has not moved
		}
		f.frames = keepLast(f.frames, frame, mostFrames)
	}
}

// saveFilm plays a failed scene again, as frames cost too much to make every
// time. It may take a few tries, since no seed fixes the order of a Go map.
func saveFilm(t *testing.T, server Server, script script, seed uint64) error {
	t.Helper()
	const tries = 20
	file := os.Getenv(RecordingEnv)
	for try := 0; file != "" && try < tries; try++ {
		f := &film{}
		if s := perform(t, server, script, seed, f); s.failure != nil {
			f.frames[len(f.frames)-1].Says = "Expected: " + s.failure.expected + ". Happened: " + s.failure.happened + "."
			text, err := recording.Recording{
				Title: "Scene: " + script.name, Origin: "A scene on the model kernel.", Frames: f.frames,
			}.Encode()
			if err != nil {
				return err
			}
			return os.WriteFile(file, text, 0o644)
		}
	}
	return nil
}
