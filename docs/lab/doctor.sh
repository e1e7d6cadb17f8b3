#!/bin/sh
# Checks this machine's set-up for the course, and says how to mend what it
# finds. It is a shell script so that it works before Go is installed.

cd "$(dirname "$0")/../.." || exit 1
problems=0
bin=${EVENTLOOP_BIN:-$PWD/.bin} # where make puts programs

# Each takes a finding; note and problem also take its remedy.
ok() { printf 'ok       %s\n' "$1"; }
note() { printf 'note     %s\n         %s\n' "$1" "$2"; }
problem() {
	printf 'PROBLEM  %s\n         %s\n' "$1" "$2"
	problems=$((problems + 1))
}

has() { command -v "$1" >/dev/null 2>&1; }

system=$(uname -s)
container='open this folder in the dev container (.devcontainer/)'

# how_to_install DEBIAN_PACKAGE BSD_PACKAGE
how_to_install() {
	if [ "$system" = Darwin ]; then
		echo "brew install $2"
	elif [ "$system" = FreeBSD ]; then
		echo "pkg install $2"
	elif has apt-get; then
		echo "sudo apt-get install $1"
	else
		echo "install $2 with your package manager"
	fi
}

check_system() {
	case "$system $(uname -r)" in
	Linux*-Microsoft)
		problem 'this is WSL1, which only imitates Linux' 'In PowerShell: wsl --set-version YOUR_DISTRIBUTION 2' ;;
	Linux*)
		ok "Linux $(uname -m): every step runs here" ;;
	Darwin* | FreeBSD*)
		note "$system has no epoll or strace: step 04 runs on a model of the kernel, and traces are recorded ones" \
			'Nothing to do. docs/model-kernel.md says more.' ;;
	*)
		problem "the steps do not run on $system" "On Windows use WSL2 (wsl --install); or $container." ;;
	esac
}

# at_least HAVE NEED compares versions such as 1.26.0, 1.9 and 1.27rc1.
at_least() {
	awk -v have="$1" -v need="$2" 'BEGIN {
		split(have, h, "."); split(need, n, ".")
		for (i = 1; i <= 3; i++) if (h[i] + 0 != n[i] + 0) exit (h[i] + 0 < n[i] + 0)
	}'
}

# Only a build meets every setting that can break one.
check_build() {
	if ! said=$(go build -o "$bin/step01" ./step01-blocking-io 2>&1); then
		problem 'step 01 does not build. Go says:' "$said"
	elif ! said=$("$bin/step01" -h 2>&1); then
		problem "step 01 builds, but does not run: $said" \
			"Unset GOOS and GOARCH (go env shows them), and see that programs may run in $bin."
	else
		ok 'step 01 builds and runs'
	fi
	workspace=$(GOWORK='' go env GOWORK)
	if [ -n "$workspace" ] && [ "$workspace" != "$PWD/go.work" ]; then
		note 'a folder above has a go.work, which make ignores' 'To use go here without make: export GOWORK=off'
	fi
}

check_folder() {
	[ -w . ] && [ -w step01-blocking-io ] && return
	problem 'you may not write here: the steps run, but you cannot edit them or start a loop beside them' \
		"Work in a copy: cp -R '$PWD' ~/eventloop && chmod -R u+w ~/eventloop"
}

check_go() {
	need=$(awk '$1 == "go" { print $2 }' go.mod)
	get_go="Install Go $need or later from https://go.dev/dl/, or $container."
	if ! has go; then
		if [ -x /usr/local/go/bin/go ]; then
			get_go="It is in /usr/local/go. Add to your shell's profile: export PATH=\$PATH:/usr/local/go/bin"
		fi
		problem 'Go was not found' "$get_go"
		return
	fi
	# With GOPROXY off, an older Go uses a toolchain that it has, and fetches none.
	have=$( (GOPROXY=off go version || GOTOOLCHAIN=local go version) 2>/dev/null | awk '{ print substr($3, 3) }')
	if ! at_least "$have" "$need"; then
		problem "Go ${have:-of an unknown version} is older than $need" "$get_go"
		return
	fi
	ok "Go $have"
	check_build

	if GOPROXY=off go list -deps -test ./... >/dev/null 2>&1 &&
		GOPROXY=off go -C docs/lab list -deps -test ./... >/dev/null 2>&1; then
		ok 'every Go module is here: no network is needed'
	else
		note 'some Go modules will be downloaded on first use' \
			'Before going offline: go mod download && go -C docs/lab mod download'
	fi
	if [ "$(go env CGO_ENABLED)" != 1 ]; then
		note 'no C compiler, so tests run without the race detector' "Optional: $(how_to_install gcc gcc)"
	fi
}

check_make() {
	if [ "$system" = FreeBSD ] && has gmake; then
		note 'the Makefile is for GNU make' 'Type gmake wherever the book says make.'
	elif make --version 2>/dev/null | grep -q GNU; then
		ok 'GNU make'
	elif [ "$system" = Darwin ]; then
		problem 'GNU make was not found' 'xcode-select --install'
	else
		problem 'GNU make was not found' "$(how_to_install make gmake)"
	fi
}

# Go raises the soft limit by itself, so only the hard one matters.
check_descriptors() {
	# shellcheck disable=SC3045 # every sh that runs these systems has ulimit -Hn
	limit=$(ulimit -Hn)
	if [ "$limit" = unlimited ] || [ "$limit" -ge 10240 ]; then
		ok "descriptor limit: $limit"
	else
		note "descriptor limit: $limit, too few for the demos with 10,000 clients" \
			"Raise it for this shell; on Linux: sudo prlimit --pid \$\$ --nofile=65536"
	fi
}

# Linux may lack netstat, but lists its sockets in /proc, with ports in hex.
if [ -r /proc/net/tcp ]; then
	listeners=$(grep -hs ':0000 0A' /proc/net/tcp /proc/net/tcp6)
	is_listening() { echo "$listeners" | grep -q ":$(printf %04X "$1") "; }
else
	listeners=$(netstat -an 2>/dev/null | grep LISTEN)
	is_listening() { echo "$listeners" | grep -q "[.:]$1 "; }
fi

check_ports() {
	base=${PORTBASE:-7100}
	case $base in
	*[!0-9]* | 0*)
		problem "PORTBASE is \"$base\", which is not a port number" 'Unset it, or try PORTBASE=7200.'
		return ;;
	esac
	busy=''
	for step in 1 2 3 4 5 6 7; do
		if is_listening $((base + step)); then
			busy=$((base + step))
			note "port $busy, which step 0$step uses, is taken" \
				"Stop what holds it (lsof -i :$busy says what), or: export PORTBASE=$((base + 100))"
		fi
	done
	[ -n "$busy" ] || ok "ports $((base + 1)) to $((base + 7)) are free"
}

# optional PROGRAM PURPOSE REMEDY
optional() {
	if has "$1"; then ok "$1, for $2"; else note "no $1, for $2" "Optional: $3"; fi
}

check_tools() {
	if [ "$system" = Linux ] && has strace && ! strace -o /dev/null true 2>/dev/null; then
		note 'strace may not trace here, so make trace cannot record' \
			'In a container, start it with --cap-add=SYS_PTRACE. The recordings in docs/traces work anyway.'
	elif [ "$system" = Linux ]; then
		optional strace 'make trace' "$(how_to_install strace strace)"
	fi
	optional redis-cli 'chapter 8' "$(how_to_install redis-tools redis)"
	optional redis-server 'comparing with the real thing' "$(how_to_install redis-server redis)"
	if [ ! -f docs/_site/slides/.sources ]; then
		optional npx 'make slides (instructors only)' 'install Node 18 or later from https://nodejs.org/'
	fi
}

check_system
check_folder
check_go
check_make
check_descriptors
check_ports
check_tools

if [ "$problems" -gt 0 ]; then
	printf '\nNot ready yet: mend each PROBLEM, then run this again.\n'
	exit 1
fi
printf '\nReady. Try: make run\n'
