//go:build release

package playground

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"eventloop/docs/kit/play"
	"eventloop/docs/lab/internal/course"
	"eventloop/docs/lab/internal/labtest"
	"eventloop/docs/lab/internal/stages"
	"eventloop/docs/lab/internal/story"
)

var facts = []struct {
	name  string
	check func(reader)
}{
	{"EveryMissionNoticesWhenItIsDone", everyMission},
	{"AMissionWaitsForWhatItsMoralSays", earlyLine},
	{"TheProgramIsSeenFromInside", inside},
	{"EveryKindOfGoodbyeIsSeen", goodbyes},
	{"ReloadReturnsToTheMoment", reloading},
	{"ALateWriteOfTheAddressUndoesNoClick", lateAddress},
	{"ActingInThePastForgetsTheFuture", branching},
	{"TheKeyboardIsEnough", keyboard},
	{"ShowMePlaysTheAnswer", showMe},
	{"RecordingsKeepTheirTitles", recordings},
	{"BadInputIsExplainedAndTextStaysText", badInput},
	{"ItFitsAPhoneInTheDark", phone},
	{"TheReadersOwnLoopRuns", ownLoop},
	{"ALiveTraceHasAPageOfItsOwn", liveTrace},
}

func TestInBrowsers(t *testing.T) {
	dir := write(t, Options{Loop: stages.AnswerDir})
	labtest.EachBrowser(t, func(t *testing.T, tab *labtest.Tab) {
		t.Helper()
		for _, fact := range facts {
			t.Run(fact.name, func(t *testing.T) { fact.check(newReader(t, tab, dir)) })
		}
	})
}

func everyMission(r reader) {
	for chapter, lesson := range play.Lessons {
		for i, mission := range lesson.Missions {
			r.open(fmt.Sprintf("step=%02d", chapter+1))
			if mission.Option {
				r.Click("#option input")
				r.Wait(`/option=on&do=/.test(location.hash)`)
			}
			r.click(fmt.Sprintf("#mission-tabs button:nth-of-type(%d)", i+1))
			last := strings.LastIndex(mission.Answer, ",")
			r.do(mission.Answer[:last])
			if r.Text("#mission-text") != mission.Task {
				r.tb.Errorf("chapter %d: %q is done a move early", chapter+1, mission.Title)
			}
			r.do(mission.Answer[last+1:])
			if r.Text("#mission-tabs button:nth-of-type("+fmt.Sprint(i+1)+").done") == "" {
				r.tb.Errorf("chapter %d: %q is not done:\n%s", chapter+1, mission.Title, r.Text("#log"))
			}
		}
	}
}

// The page writes its address from a timer, which may fire between a click and the news of it.
func lateAddress(r reader) {
	r.open("step=01")
	if got := r.Eval(`(go({ step: "02" }), writeAddress(), location.hash)`); got != "#step=02" {
		r.tb.Errorf("the address is %s", got)
	}
	r.Wait(`location.hash.includes("do=")`)
	r.sees("#title", "2. ")
	// Nor may the layout wait for that timer.
	if r.Eval(`(history.replaceState(null, "", "#show=step03"), route()).then(() => document.querySelector("#besides").children.length)`) == "0" {
		r.tb.Error("a recording is ready before its row of comparisons")
	}
}

// A line that comes with the crowd does not show what a line costs.
func earlyLine(r reader) {
	r.open("step=04&do=run,connect,run,crowd,send:Alice:hi,run")
	if r.Text("#mission-tabs button:nth-of-type(3).done") != "" {
		r.tb.Error("the mission is done")
	}
}

func inside(r reader) {
	r.open("step=06")
	r.do("connect,connect,run,pass:250,send:Alice:hi")
	r.sees("#kernel", "Alice fd 6 readable receive h i ↵ 3/16")
	r.sees("#kernel", "The next wait checks these. Alice")
	r.do("step,step")
	r.sees("#call", `read(Alice) = "hi\n"`)
	r.sees("#code [aria-current]", "unix.Read(c.FD, buf)")
	r.do("run")
	r.sees("#structures", "3 listener accept – 6 Alice step – 7 Bob step –")
	r.sees("#structures", "1000 ms report every 1000 ms 5000 ms s.drop(c) Bob 5250 ms s.drop(c) Alice")
	r.sees("#structures", "1000 (head) − 250 (now) = 750 ms")
	r.sees("#cards", "got hi↵")
	r.do("crowd,run")
	r.sees("#structures", "100 idle step –")

	r.open("step=08&do=run,connect,run")
	if r.Eval(`[...document.querySelectorAll(".structure")].some((each) => each.scrollWidth > each.clientWidth)`) != "false" {
		r.tb.Error("one structure runs into the next")
	}

	r.open("step=01&do=run,connect,run")
	for _, untaught := range []string{"wasted", "handed", "Interest", "map", "timer", "inbox", "Owed"} {
		if strings.Contains(r.Text("#controls")+r.Text("#kernel")+r.Text("#structures"), untaught) {
			r.tb.Errorf("chapter 1 shows %q", untaught)
		}
	}
}

func goodbyes(r reader) {
	r.open("step=04")
	r.do("connect,connect,run,send:Alice:bye,half-close:Alice,reset:Bob")
	r.sees("#kernel", "end of file has arrived")
	r.do("run")
	r.sees("#cards", "Alice saw end of file, and hung up sent bye↵ got bye↵")
	r.sees("#log", "read(Bob) = ECONNRESET")
	r.do("ctrl-c")
	r.sees("#now", "killed by SIGINT")
	r.reload()
	r.sees("#now", "killed by SIGINT")
	r.open("step=07&do=run,connect,run,ctrl-c,run")
	r.sees("#now", "exit(0)")
	r.reload()
	r.sees("#now", "exit(0)")
}

// Step 02 ranges over a map, so this needs the same order in every run.
func reloading(r reader) {
	r.open("step=02")
	r.do("connect,connect,connect,crowd,run,send:Bob:50% & more,run,run,step,back,back")
	r.press(labtest.KeyEnd)
	before := r.Text("#board") + r.Text("#counts")
	r.reload()
	if diff := cmp.Diff(before, r.Text("#board")+r.Text("#counts")); diff != "" {
		r.tb.Errorf("after a reload (-before +after):\n%s", diff)
	}
}

func branching(r reader) {
	r.open("step=03&do=run,connect,run,send:Alice:first")
	r.do("back")
	r.sees("#kernel", "receive 0/16")
	r.do("send:Alice:also+first,back")
	r.Eval(`new Promise((resolve) => setTimeout(resolve, 110))`) // so that this time a spare run has begun
	r.do("send:Alice:second,run")
	r.sees("#cards", "got second↵")
	if strings.Contains(r.Text("#board"), "first") {
		r.tb.Error("the forgotten line is still there")
	}
}

func keyboard(r reader) {
	r.open("step=05")
	tabTo := func(selector string) {
		for tries := 0; r.Eval("document.activeElement.matches(%s)", selector) != "true"; tries++ {
			if r.Press(labtest.KeyTab); tries > 40 {
				r.tb.Fatalf("Tab does not reach %s", selector)
			}
		}
	}
	tabTo("[data-move=connect]")
	r.press(labtest.KeyEnter + "r")
	tabTo("#cards input")
	r.press("pr" + labtest.KeyLeft + labtest.KeyEnter + labtest.KeyTab) // in the field, these are no commands
	r.press(labtest.KeyRight + labtest.KeyRight)
	r.sees("#call", `read(Alice) = "pr\n"`)
	r.press(labtest.KeyLeft)
	r.sees("#call", "= Alice:read")
	r.press("p")
	r.Wait(`document.querySelector("#cards .heard")`)
	r.press("p" + labtest.KeyHome)
	r.sees("#says", "The program starts.")
}

func showMe(r reader) {
	r.open("step=01")
	r.click("#mission-tabs button:nth-of-type(3)")
	r.Click("#show-me")
	r.Wait(`document.querySelector("#mission-text b") && document.querySelector("#play").textContent === "Play"`)
	r.sees("#cards", "got hello↵")
}

func recordings(r reader) {
	r.open("show=step03&act=3")
	if r.Text("#beside") != "" {
		r.tb.Error("it opens beside another recording")
	}
	r.Click(`#recordings [href="#show=step04"]`)
	for _, leg := range []struct{ travel, title, call string }{
		{"0", "Step 04", "epoll_create"}, {"history.back()", "Step 03", "select("}, {"history.forward()", "Step 04", "epoll_create"},
	} {
		r.Eval(leg.travel)
		r.Wait(`document.querySelector("#title").textContent.includes(%s)`, leg.title)
		r.arrive()
		r.press(labtest.KeyRight + labtest.KeyLeft)
		r.awaitAddress()
		r.sees("#title", leg.title)
		r.sees("#log", leg.call)
	}
	r.open("show=kv&act=3&beside=redis")
	r.sees("#idea", "recorded on Linux")
	r.sees("#beside", `"+OK\r\n"`)
	r.do("step")
	r.reload()
	r.sees("#call", "read(bob)")
}

func badInput(r reader) {
	for address, want := range map[string]string{
		"step=12":                         "no chapter “12”",
		"show=nothing":                    "no recording “nothing”",
		"step=04&do=run,flood:Zoe":        `"flood Zoe" is not possible`,
		"step=04&do=connect":              "not listening",
		"step=02&do=99999999":             "5000 events at most",
		"step=02&do=run":                  "It does not sleep",
		"step=01&do=run,connect,run,step": "nothing to do",
	} {
		r.open(address)
		r.sees("#problem", want)
	}
	r.open("step=8&do=run,connect,run")
	r.do("send:Alice:ECHO <b>x</b>")
	r.do("run")
	r.sees("#cards .heard", "<b>x</b>")
	if r.Eval(`document.querySelector("#cards .talk b, #log b")`) != "null" {
		r.tb.Error("a client's text became markup")
	}
}

func phone(r reader) {
	r.Resize(375, 667)
	defer r.Resize(1280, 800)
	for _, address := range []string{"step=08&do=run,connect,crowd,run,flood:Alice", "step=03&do=run,crowd,connect,run", "show=step03&act=4&beside=redis"} {
		r.open(address)
		r.Eval(`document.documentElement.dataset.theme = "dark"`)
		r.do("step")
		got := r.Eval(`[
			document.documentElement.scrollWidth <= innerWidth,
			[...document.querySelectorAll("main *")].every((each) => parseFloat(getComputedStyle(each).fontSize) >= 12),
			getComputedStyle(document.body).backgroundColor,
		]`)
		if want := "true,true,rgb(21, 24, 28)"; got != want {
			r.tb.Errorf("%s: it fits, is legible, and has this colour: %s; want %s", address, got, want)
		}
	}
}

func ownLoop(r reader) {
	r.open("mine=on")
	r.do("connect,run,send:Alice:mine,step,step")
	r.sees("#code [aria-current]", "unix.Read(")
	r.do("run")
	r.sees("#cards", "got mine↵")
	r.open("mine=on&args=-redis&do=run,connect,send:Alice:PING,run")
	r.sees("#cards", "got +PONG")
	r.open("mine=on&args=-status+1s&do=run,step,run")
	r.sees("#log", "clients: 0")
	r.sees("#call", "epoll_wait(1000 ms)")
}

func liveTrace(r reader) {
	root, err := course.Root()
	if err != nil {
		r.tb.Fatal(err)
	}
	recording, err := story.LoadCommitted(root, "step06")
	if err != nil {
		r.tb.Fatal(err)
	}
	dir := r.tb.TempDir()
	if err := WriteTrace(r.tb.Context(), root, filepath.Join(dir, "index.html"), recording, "Just now."); err != nil {
		r.tb.Fatal(err)
	}
	r = newReader(r.tb, r.Tab, dir)
	r.open("")
	r.sees("#heading", "Step 06: Time events Just now.")
	r.press(labtest.KeyEnd)
	r.sees("#call", "killed by SIGINT")
}
