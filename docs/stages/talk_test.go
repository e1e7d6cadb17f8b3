//go:build exercise

package stages

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"eventloop/docs/kit/check"
	"eventloop/docs/kit/echocheck"
)

// must fails, with the likely cause, if err is not nil.
func must(t *testing.T, expected string, err error, cause string) {
	t.Helper()
	check.NoError(t, expected, check.Because(err, cause))
}

// fail is must for something that is known to have gone wrong.
func fail(t *testing.T, expected, cause, happened string, args ...any) {
	t.Helper()
	must(t, expected, fmt.Errorf(happened, args...), cause)
}

func send(t *testing.T, c *echocheck.Client, request string) {
	t.Helper()
	check.NoError(t, "the server takes "+check.Show(request), c.Send([]byte(request)))
}

// ask sends a request, and expects exactly this reply.
func ask(t *testing.T, c *echocheck.Client, request, reply, cause string) {
	t.Helper()
	send(t, c, request)
	hear(t, c, request, reply, cause)
}

// hear expects the reply to a request that has been sent.
func hear(t *testing.T, c *echocheck.Client, request, reply, cause string) {
	t.Helper()
	if symptom, ok := errors.AsType[*echocheck.Symptom](c.Expect([]byte(reply))); ok {
		got := append([]byte(reply[:symptom.Offset]), symptom.Got...)
		if symptom.Got != nil { // show the rest of the wrong reply too
			rest := make([]byte, 64)
			c.Patience = 20 * time.Millisecond
			n, _ := c.Receive(rest)
			got = append(got, rest[:max(n, 0)]...)
		}
		fail(t, "the reply "+check.Show(reply), cause, "%s", exchange(request, string(got), symptom.Err))
	}
}

// hearLine expects a reply of one line that matches pattern, and returns it.
func hearLine(t *testing.T, c *echocheck.Client, request, pattern, expected, cause string) string {
	t.Helper()
	var line []byte
	var err error
	for one := []byte{0}; err == nil && one[0] != '\n' && len(line) < 1<<20; {
		if _, err = c.Receive(one); err == nil {
			line = append(line, one[0])
		}
	}
	if !regexp.MustCompile(pattern).Match(line) {
		fail(t, expected, cause, "%s", exchange(request, string(line), err))
	}
	return string(line)
}

func exchange(sent, got string, err error) string {
	text := fmt.Sprintf("sent:      %s\ncame back: %s", check.Show(sent), check.Show(got))
	switch {
	case errors.Is(err, echocheck.ErrHung):
		return fmt.Sprintf("%s, then nothing for %v", text, check.Patience)
	case errors.Is(err, io.EOF):
		return text + ", then end of file"
	case err != nil:
		return fmt.Sprintf("%s, then %v", text, err)
	}
	return text
}

// drain reads until the server closes the connection, and says how it ended: nil for end of file.
func drain(c *echocheck.Client) (string, error) {
	var all strings.Builder
	for buf := make([]byte, 64<<10); all.Len() < 64<<20; {
		n, err := c.Receive(buf)
		all.Write(buf[:n])
		if errors.Is(err, io.EOF) {
			return all.String(), nil
		} else if err != nil {
			return all.String(), err
		}
	}
	return all.String(), errors.New("more bytes than were ever sent")
}

var withAdmin = []string{"-admin", "127.0.0.1:0"}

var adminLine = regexp.MustCompile(`admin on (\S+:[1-9]\d*)\r?\n`)

// operator connects to the admin port.
func operator(t *testing.T, s check.Server) *echocheck.Client {
	t.Helper()
	if !echocheck.Soon(check.Patience, func() bool { return adminLine.MatchString(s.Output()) }) {
		fail(t, `given -admin 127.0.0.1:0, the line "admin on 127.0.0.1:PORT"`,
			"the line is missing, is not flushed, or shows port 0 and not the real port", "it printed %s", check.Show(s.Output()))
	}
	c, err := echocheck.Dial(adminLine.FindStringSubmatch(s.Output())[1], check.Patience)
	check.NoError(t, "a client can connect to the admin port", err)
	t.Cleanup(func() { c.Close() })
	return c
}

// counts asks until the admin port reports n clients, as news of one that left may be on its way.
func counts(t *testing.T, admin *echocheck.Client, n int, cause string) {
	t.Helper()
	want, got := fmt.Sprintf("clients: %d\n", n), ""
	if !echocheck.Soon(check.Patience, func() bool {
		send(t, admin, "?")
		got = hearLine(t, admin, "?", `^clients: -?\d+\n$`, "the reply "+check.Show(want), cause)
		return got == want
	}) {
		fail(t, "the reply "+check.Show(want), cause, "%s", exchange("?", got, nil))
	}
}
