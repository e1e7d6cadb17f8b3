package story

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/lab/internal/scene"
	"eventloop/docs/lab/internal/strace"
)

// recordingOf distils a log in which act n takes the nth second. Each line is
// a time, and then a call as strace prints it.
func recordingOf(log string) Recording {
	var take scene.Take
	for act := range scene.Acts {
		take.Marks = append(take.Marks, time.Unix(int64(act), 0))
	}
	for line := range strings.Lines(log) {
		at, call, _ := strings.Cut(strings.TrimSpace(line), " ")
		take.Calls = append(take.Calls, strace.Parse(fmt.Sprintf("1 %s00000 %s\n", at, call))...)
	}
	return Recording{Name: "test", Events: Distil(take)}
}

func wantFrames(t *testing.T, r Recording, want ...string) {
	t.Helper()
	var got []string
	for _, f := range Tell(r).Frames {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%d %s %s %s", f.Act, f.Mood, f.Call, f.Result)))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("frames (-want +got):\n%s", diff)
	}
}

const (
	listening = `
		0.1 socket(AF_INET, SOCK_STREAM, 0) = 3
		0.1 listen(3, 4096) = 0
	`
	polling = listening + `
		0.2 epoll_create1(EPOLL_CLOEXEC) = 4
		0.3 epoll_ctl(4, EPOLL_CTL_ADD, 3, {events=EPOLLIN, data=0x3}) = 0
	`
)

func TestRuntimeNoiseIsDroppedAndAnInterruptedWaitIsOneCall(t *testing.T) {
	wantFrames(t, recordingOf(`
		0.0 read(3, "\x61", 64) = 1
		0.0 close(3) = 0`+polling+`
		0.4 epoll_create1(EPOLL_CLOEXEC) = 5
		0.4 epoll_ctl(5, EPOLL_CTL_ADD, 6, {events=EPOLLIN, data={u32=6, u64=6}}) = 0
		0.5 write(1, "\x68\x69", 2) = 2
		0.6 epoll_pwait(4, 0xc0, 128, 900, NULL, 0) = -1 EINTR (Interrupted system call) <0.5>
		0.7 epoll_pwait(5, [], 128, 0, NULL, 0) = 0 <0.1>
		1.1 --- SIGURG {si_signo=SIGURG} ---
		1.2 epoll_pwait(4, [{events=EPOLLIN, data=0x3}], 128, 300, NULL, 0) = 1 <2.0>`),
		"0 work socket() listener",
		"0 work listen(listener)",
		"0 work epoll_create() epoll",
		"0 work epoll_ctl(ADD, listener, read)",
		"0 sleep epoll_wait(900 ms)",
		"1 still (in epoll_wait)",
		"2 still (in epoll_wait)",
		"3 wake epoll_wait(900 ms) listener:read",
	)
}

func TestAnUnknownTimeoutIsNotShownAsNone(t *testing.T) {
	for call, want := range map[string]string{
		"epoll_pwait(4,  <unfinished ...>) = ?":                        "epoll_wait(timeout unknown)",
		"epoll_pwait(4, 0xc0, 128, 1000, NULL, 0) = -1 EINTR (Cut)":    "epoll_wait(1000 ms)",
		"epoll_pwait(4, 0xc0, 128, -1, NULL, 0) = -1 EINTR (Cut)":      "epoll_wait(for ever)",
		"pselect6(4, [3], [], NULL, NULL, NULL) = ?":                   "select(read [listener], write [], for ever)",
		"pselect6(4, [3], [], NULL, 0xc0, NULL) = ?":                   "select(read [listener], write [], timeout unknown)",
		"ppoll([{fd=3, events=POLLIN}], 1, {tv_sec=2, tv_nsec=0}) = ?": "poll(read [listener], write [], 2000 ms)",
	} {
		if got := Tell(recordingOf(polling + "0.5 " + call)).Frames[4].Call; got != want {
			t.Errorf("%s is told as %s, want %s", call, got, want)
		}
	}
}

func TestAnActThatNeverRestsIsCutShort(t *testing.T) {
	frames := Tell(recordingOf(polling + strings.Repeat("7.1 epoll_wait(4, [], 128, 0) = 0\n", maxActLength+1000))).Frames
	if got, want := frames[len(frames)-1].Sentence, "Left out: 1,000 calls more in this act."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSpinIsCountedAndIdleClientsAreFolded(t *testing.T) {
	const (
		nobody  = " accept4(3, 0x1, [112], 0) = -1 EAGAIN (Resource temporarily unavailable)\n"
		arrival = "1.5 accept4(3, {}, [16], 0) = 1%d\n"
	)
	log := listening + strings.Repeat("0.5"+nobody, 1200) + strings.Repeat("1.1"+nobody, 34)
	for i := range 5 {
		log += fmt.Sprintf(arrival, i)
	}
	r := recordingOf(log + "1.6" + nobody + "2.1" + nobody + "2.2" + nobody)
	var got []string
	for _, f := range Tell(r).Frames[2:] {
		got = append(got, fmt.Sprint(f.Act, " ", f.Sentence))
	}
	want := []string{
		"0 Spins: 1,234 calls for nothing.",
		"1 Takes Alice from the backlog.",
		"1 Takes Bob from the backlog.",
		"1 Takes 3 clients from the backlog, one by one.",
		"1 Spins: 1 call for nothing.",
		"2 Spins: 2 calls for nothing.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("sentences (-want +got):\n%s", diff)
	}
}

func TestACallCaughtByTheKillNeverReturns(t *testing.T) {
	wantFrames(t, recordingOf(listening+`
		0.5 accept4(3, 0x1, [112], 0) = ? ERESTARTSYS (To be restarted if SA_RESTART is set) <0.6>
		1.2 accept4(3, {}, [16], 0) = 5 <0.1>
		1.4 read(5, "", 64) = 0 <7.0>
		8.1 --- SIGINT {si_signo=SIGINT} ---
		8.2 --- SIGINT {si_signo=SIGINT} ---
		8.3 accept4(3, {}, [16], 0) = 288
		8.5 +++ killed by SIGINT +++
		8.6 +++ killed by SIGINT +++`),
		"0 work socket() listener",
		"0 work listen(listener)",
		"0 sleep accept(listener)",
		"1 wake accept(listener) alice",
		"1 sleep read(alice)",
		"2 still (in read, on alice)",
		"3 still (in read, on alice)",
		"4 still (in read, on alice)",
		"5 still (in read, on alice)",
		"6 still (in read, on alice)",
		"7 still (in read, on alice)",
		"8 signal SIGINT",
		"8 end killed by SIGINT",
	)
}

func TestTracedBytesCannotControlTheTerminal(t *testing.T) {
	text := Tell(recordingOf(listening + `
		1.1 accept4(3, {}, [16], 0) = 5
		2.1 read(5, "\x1b\x5b\x32\x4a\x0d\x22\xff", 64) = 7`)).Text(false)
	if want := `read(alice) = "\x1b[2J\r\"\xff"`; !strings.Contains(text, want) {
		t.Errorf("the story lacks %s:\n%s", want, text)
	}
}

func TestOnlyTheQuietActMayHoldATick(t *testing.T) {
	const tick = " epoll_wait(4, [], 128, 100) = 0 <0.1>\n"
	for log, want := range map[string]bool{
		"7.1" + tick:                true,
		"3.1" + tick:                false,
		"7.1" + tick + "7.5" + tick: false,
	} {
		if got := recordingOf(polling + log).Tidy(); got != want {
			t.Errorf("%stidy = %v, want %v", log, got, want)
		}
	}
}

func TestASpinningServerMayNotWriteToAStuckClient(t *testing.T) {
	const stuck = listening + `
		1.1 accept4(3, {}, [16], 0) = 5
		3.1 write(5, "\x61"..., 900) = 500
		3.2 write(5, "\x61"..., 400) = -1 EAGAIN (Resource temporarily unavailable)
	`
	for at, want := range map[string]bool{"4.5": false, "5.5": true} {
		if got := recordingOf(stuck + at + ` write(5, "\x61"..., 400) = 400`).Tidy(); got != want {
			t.Errorf("with the rest written at %s, tidy = %v, want %v", at, got, want)
		}
	}
}

func TestLoadReadsWhatEncodeWroteAndRefusesDamage(t *testing.T) {
	r := recordingOf(polling + `
		0.5 epoll_wait(4, [], 128, 7000) = 0 <7.0>
		8.1 +++ killed by SIGINT +++`)
	encoded, err := r.Encode()
	if err != nil {
		t.Fatal(err)
	}
	load := func(text string) (Recording, error) {
		path := filepath.Join(t.TempDir(), "test.jsonl")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return Load(path)
	}
	good := string(encoded)
	if got, err := load(good); err != nil || !cmp.Equal(r, got) {
		t.Errorf("error %v, and (-want +got):\n%s", err, cmp.Diff(r, got))
	}
	for _, bad := range []string{"", good[:len(good)-9], good[:strings.LastIndex(good, "{")], good + `{"act":99}`} {
		if _, err := load(bad); err == nil || !strings.Contains(err.Error(), "test.jsonl") {
			t.Errorf("loading %q: error %v, want one that names the file", bad, err)
		}
	}
}

// Package net first tries some sockets out, gives epoll pointers as its user
// data, and waits on one thread while it accepts on another.
func TestADescriptorIsNamedWhateverItsUserData(t *testing.T) {
	wantFrames(t, recordingOf(`
		0.0 socket(AF_INET6, SOCK_STREAM, 0) = 3
		0.0 close(3) = 0`+listening+`
		0.2 epoll_create1(EPOLL_CLOEXEC) = 4
		0.3 epoll_ctl(4, EPOLL_CTL_ADD, 3, {events=EPOLLIN, data={u32=5, u64=4294967301}}) = 0
		0.4 epoll_pwait(4, [{events=EPOLLIN, data={u32=5, u64=4294967301}}, {events=EPOLLOUT, data={u32=5, u64=8589934597}}], 128, -1, NULL, 0) = 2 <0.4>
		0.5 accept4(3, {}, [16], 0) = 5
		0.6 epoll_ctl(4, EPOLL_CTL_ADD, 5, {events=EPOLLOUT, data={u32=5, u64=8589934597}}) = 0`),
		"0 work socket() listener",
		"0 work listen(listener)",
		"0 work epoll_create() epoll",
		"0 work epoll_ctl(ADD, listener, read)",
		"0 work accept(listener) alice",
		"0 work epoll_ctl(ADD, alice, write)",
		"0 wake epoll_wait(for ever) listener:read alice:write",
	)
}
