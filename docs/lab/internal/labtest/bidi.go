package labtest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"eventloop/docs/kit/child"
)

// Browsers are those that [Open] can start.
var Browsers = []string{"chromium", "firefox"}

// EachBrowser runs test once in each of the [Browsers].
func EachBrowser(t *testing.T, test func(t *testing.T, tab *Tab)) {
	t.Helper()
	for _, name := range Browsers {
		t.Run(name, func(t *testing.T) { test(t, Open(t, name)) })
	}
}

// An object is a JSON object of the protocol, WebDriver BiDi.
type object map[string]any

// A session is a running browser.
type session struct {
	socket *websocket.Conn
	lastID int
}

var (
	driverPort  = regexp.MustCompile(`started successfully on port (\d+)`)
	firefoxPort = regexp.MustCompile(`listening on ws://127.0.0.1:(\d+)\n`)
)

// Open starts a headless browser with a new profile, and returns a tab 1280 pixels wide.
func Open(tb testing.TB, browser string) *Tab {
	tb.Helper()
	profile, downloads := tb.TempDir(), tb.TempDir()
	var cmd *exec.Cmd
	port, wishes := firefoxPort, object{}
	if browser == "firefox" {
		cmd = exec.Command(Need(tb, "firefox-esr"), "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0")
	} else {
		args := []string{"--headless", "--disable-gpu", "--disable-quic", "--disable-component-update", "--user-data-dir=" + profile}
		if os.Geteuid() == 0 {
			args = append(args, "--no-sandbox") // without which it refuses to start as root
		}
		cmd, port = exec.Command(Need(tb, "chromedriver"), "--port=0"), driverPort
		wishes["goog:chromeOptions"] = object{"binary": Need(tb, "chromium"), "args": args}
	}
	p, err := child.Spawn(context.Background(), cmd)
	must(tb, err)
	tb.Cleanup(p.Stop)
	ctx, cancel := context.WithTimeout(tb.Context(), Patience)
	defer cancel()
	must(tb, p.Await(ctx, port.MatchString))
	socket, _, err := websocket.Dial(ctx, "ws://127.0.0.1:"+port.FindStringSubmatch(p.Output())[1]+"/session", nil)
	must(tb, err)
	socket.SetReadLimit(-1)
	s := &session{socket: socket}
	tb.Cleanup(func() {
		_, _ = s.call("browser.close", object{}) // or else Stop ends it
		_ = socket.CloseNow()
	})
	tab := &Tab{tb: tb, session: s, Downloads: downloads}
	tab.do("session.new", object{"capabilities": object{"alwaysMatch": wishes}})
	tab.do("browser.setDownloadBehavior", object{"downloadBehavior": object{"type": "allowed", "destinationFolder": downloads}})
	return tab.Another()
}

// Patience is how long a browser may take over anything, on a busy machine.
const Patience = 3 * time.Minute

func (s *session) call(method string, params object) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	s.lastID++
	err := wsjson.Write(ctx, s.socket, object{"id": s.lastID, "method": method, "params": params})
	for err == nil {
		var reply struct {
			ID             int
			Error, Message string
			Result         json.RawMessage
		}
		if err = wsjson.Read(ctx, s.socket, &reply); err == nil && reply.ID == s.lastID {
			if reply.Error == "" {
				return reply.Result, nil
			}
			err = fmt.Errorf("%s: %s", reply.Error, reply.Message)
		}
	}
	return nil, fmt.Errorf("%s: %w", method, err)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
