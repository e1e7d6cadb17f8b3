# How the Makefile builds and starts programs, wherever the course was cloned.

# A go.work in a folder above belongs to another project. The offline archive has
# its own, which Go finds first.
export GOWORK := $(if $(wildcard go.work),auto,off)
export GO111MODULE := on
# Go asks git for a version to stamp on a program, and git refuses to answer in a
# checkout that another user owns.
override GOFLAGS := $(strip $(filter-out -buildvcs=false,$(or $(GOFLAGS),$(shell GOTOOLCHAIN=local go env GOFLAGS 2>/dev/null))) -buildvcs=false)
export GOFLAGS

# Programs go in .bin, or in your cache folder if you may not write there.
export EVENTLOOP_BIN := $(shell [ -w .bin ] || { [ ! -e .bin ] && [ -w . ]; } || \
	echo "$${XDG_CACHE_HOME:-$$HOME/.cache}/eventloop/$$(pwd -P | cksum | tr ' ' -)")
bin := $(call quote,$(or $(EVENTLOOP_BIN),$(CURDIR)/.bin))

folder = $(wildcard step0$1-*)
address = 127.0.0.1:$$(($(PORTBASE) + $1))

# Build, then exec, so that Ctrl-C and exit codes are the program's own.
serve = $(call go_step,$1,build) -o $(bin)/step0$1 ./$(call folder,$1) && exec $(bin)/step0$1 -addr $(call address,$1) $(ARGS)
tool = go -C docs/lab build -o $(bin)/$1 ./cmd/$1 && exec $(bin)/$1

# sh cannot read a script that Windows has given CRLF line endings.
script = sh -c "$$(tr -d '\r' < docs/lab/$1)" docs/lab/$1

# The race detector needs a C compiler, and Go enables cgo when it finds one.
RACE = $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)
