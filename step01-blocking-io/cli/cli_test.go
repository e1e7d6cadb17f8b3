package cli

import (
	"log"
	"net/netip"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestOnlyAnExposedAddressIsWarnedOf(t *testing.T) {
	for addr, want := range map[string]bool{"127.0.0.1:1": false, "[::1]:1": false, "0.0.0.0:1": true, "[::]:1": true} {
		text := greeting(netip.MustParseAddrPort(addr))
		if got := strings.Contains(text, "no authentication"); got != want {
			t.Errorf("%s: warned = %v, want %v", addr, got, want)
		}
	}
}

func TestOutputThatNobodyReadsDoesNoHarm(t *testing.T) {
	if os.Getenv("CLI_CHILD") != "" {
		os.Args = []string{"step", "-addr", ":0"}
		Start(1)
		log.Print("anyone there?")
		return
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer writer.Close()
	child := exec.Command(os.Args[0], "-test.run", t.Name())
	child.Env, child.Stdout, child.Stderr = append(os.Environ(), "CLI_CHILD=1"), writer, writer
	if err := child.Run(); err != nil {
		t.Errorf("with its output closed: %v", err)
	}
}
