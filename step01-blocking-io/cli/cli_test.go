package cli

import (
	"net/netip"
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
