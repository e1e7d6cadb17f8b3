// Package compat holds the evidence that step 07 behaves as Redis does: a
// byte-for-byte comparison with redis-server, and exchanges with real clients.
// It is all tests.
package compat
