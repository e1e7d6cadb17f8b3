//go:build model

package poller

// The model kernel has what Linux has, and these too.
func init() {
	backends = append(backends, backend{"kqueue", newKqueue}, backend{"evport", newEvport})
}
