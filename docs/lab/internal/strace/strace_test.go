package strace

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func at(micros int64) time.Time { return time.Unix(100, micros*1000) }

func TestParseReadsEachKindOfLine(t *testing.T) {
	got := Parse(`7 100.000010 epoll_wait(4,  <unfinished ...>
8     100.000089 write(6, "\x29\x20\x3d"..., 900) = -1 EAGAIN (Resource temporarily unavailable) <0.000001>
7 100.000500 <... epoll_wait resumed>[{events=EPOLLIN, data={u32=5, u64=5}}], 128, -1) = 1 <0.000400>
7 100.000600 pselect6(6, [3 5], [], NULL, NULL, NULL) = 1 (in [5]) <0.000002>
not a line of strace's
9 100.000650 <... read resumed>"", 1) = 0 <0.000001>
7 100.000700 read(5,  <unfinished ...>
8 100.000800 --- SIGINT {si_signo=SIGINT, si_code=SI_USER} ---
8 100.000900 +++ killed by SIGINT +++
9 100.000901 +++ exited with 3 +++
7 100.000902 close(5`)
	want := []Call{
		{
			Thread: 7, Start: at(10), End: at(500), Name: "epoll_wait", Result: 1,
			Args: []string{"4", "[{events=EPOLLIN, data={u32=5, u64=5}}]", "128", "-1"},
		},
		{
			Thread: 8, Start: at(89), End: at(90), Name: "write", Args: []string{"6", `"\x29\x20\x3d"...`, "900"},
			Result: -1, Errno: "EAGAIN", Note: "(Resource temporarily unavailable)",
		},
		{
			Thread: 7, Start: at(600), End: at(602), Name: "pselect6", Result: 1, Note: "(in [5])",
			Args: []string{"6", "[3 5]", "[]", "NULL", "NULL", "NULL"},
		},
		{Thread: 7, Start: at(700), End: at(700), Name: "read", Args: []string{"5", ""}, Result: -1, Unfinished: true},
		{Thread: 8, Start: at(800), End: at(800), Name: Signal, Args: []string{"SIGINT"}, Result: -1},
		{Thread: 8, Start: at(900), End: at(900), Name: Killed, Args: []string{"SIGINT"}, Result: -1},
		{Thread: 9, Start: at(901), End: at(901), Name: Exited, Args: []string{"3"}, Result: 3},
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Call{}, "Logged")); diff != "" {
		t.Fatalf("calls (-want +got):\n%s", diff)
	}
	if data := string(got[1].Data()); data != ") =" {
		t.Errorf("the write carried %q, want %q", data, ") =")
	}
}

func TestBothWaysOfBeingInterruptedAreKnown(t *testing.T) {
	for result, want := range map[string]bool{
		"-1 EINTR (Interrupted system call)":               true,
		"? ERESTARTNOHAND (To be restarted if no handler)": true,
		"-1 EAGAIN (Resource temporarily unavailable)":     false,
	} {
		c := Parse("1 1.000000 read(3, 0x1, 9) = " + result + " <0.1>\n")[0]
		if c.Interrupted() != want || c.Unfinished {
			t.Errorf("%s: interrupted = %v, unfinished = %v", result, c.Interrupted(), c.Unfinished)
		}
	}
}
