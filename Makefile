# Works with GNU Make 3.81, which is what macOS ships.

STEPS := $(notdir $(wildcard step0[1-7]-*))
RUN_STEPS := step01 step02 step03 step04 step05 step06 step07
TARGETS := help run $(RUN_STEPS) connect diff doctor exercise exercises hint solution reset \
	demo trace compare check bench book slides dist test lint fuzz soak docs-check docs-sync traces
.PHONY: $(TARGETS)

# Options count only on the command line: WSL2, for one, sets NAME in the
# environment. There they may be in any case, so no variable of ours may be
# called name, step or args. They reach the shell quoted, so they stay text.
OPTIONS := STEP NAME LEVEL WATCH ADDR ARGS
unexport $(OPTIONS)
quote = '$(subst ','\'',$1)'
typed := $(strip $(foreach each,$(.VARIABLES),$(if $(findstring command line,$(origin $(each))),$(call quote,$(each)))))
spelt = $(if $(typed),$(shell printf '%s\n' $(typed) | grep -ix $(addprefix -e ,$1)))
given = $(strip $(foreach each,$(firstword $(call spelt,$1)),$(value $(each))))
option = $(if $(call given,$1),-$2 $(call quote,$(call given,$1)))
flags = $(call given,ARGS)
unexport $(OPTIONS) $(call spelt,$(OPTIONS))

# In "make demo 3", make would run demo and only then object to the 3. A step
# that follows another target is a stray word too, as in "make run step03".
goal := $(firstword $(filter $(TARGETS),$(MAKECMDGOALS)))
stray := $(firstword $(filter-out $(goal) $(filter-out $(RUN_STEPS),$(TARGETS)),$(MAKECMDGOALS)))
ifneq ($(and $(goal),$(stray)),)
meant := $(firstword \
	$(if $(filter check,$(goal))$(and $(filter connect,$(goal)),$(findstring :,$(stray))),ADDR) \
	$(if $(filter connect diff demo trace test exercises,$(goal)),STEP) \
	$(if $(filter run exercise,$(goal)),$(if $(filter step% 0% 1 2 3 4 5 6 7 8 9,$(stray)),STEP,NAME)) \
	$(if $(filter hint solution reset,$(goal)),NAME))
$(error stray word "$(stray)"; try: make $(if $(meant),$(goal) $(meant)=$(stray),help))
endif

# STEP may be 3, 03, step03 or step03-select, in any case.
ifneq ($(call given,STEP),)
number := $(shell printf '%s\n' $(call quote,$(call given,STEP)) | tr A-Z a-z | \
	sed -nE 's,^(\./)?(step)?[ -]*0?([1-7])(-[a-z-]*)?/?$$,\3,p')
# trace knows more than the seven steps, and judges STEP for itself.
ifeq ($(number)$(filter trace,$(MAKECMDGOALS)),)
$(error there is no step "$(call given,STEP)"; give STEP=1 to STEP=7)
endif
endif
folder = $(filter step0$1-%,$(STEPS))
needs_step = $(if $(number),,$(error say which step, as in: make $@ STEP=04))

# Step N listens on port PORTBASE+N.
PORTBASE ?= 7100
port_base = $(or $(call given,PORTBASE),$(PORTBASE))
address = 127.0.0.1:$$(($(port_base) + $1))

# Build, then exec, so that Ctrl-C and exit codes are the program's own.
serve = go build -o .bin/step0$1 ./$(call folder,$1) && exec .bin/step0$1 -addr $(call address,$1) $(flags)
lab = go -C docs/lab build -o ../../.bin/$1 ./cmd/$1 && exec .bin/$1
exercise = $(call lab,exercise) $1 $(call option,STEP,step) $(call option,NAME,name)

# The race detector needs a C compiler, and Go enables cgo when it finds one.
RACE = $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)
# Plain go test does not say what it skipped, or why.
go_test = .bin/gotestsum --format-hide-empty-pkg --
EXERCISES = $(addprefix ./,$(wildcard step0*/exercises/*/))

help:
	@awk -F ' *## *' '/^##@/ { print "\n" substr($$0, 5) } \
		/^## / { printf "  make %-24s %s\n", $$2, $$3 }' Makefile
	@printf '\nARGS passes flags, as in: make step04 ARGS=-edge. Start reading at docs/README.md.\n'

##@ Run the steps
## run ## step 07, the Redis-protocol server; STEP=03 runs another
run:
	@$(if $(call given,NAME),$(call exercise,run) -portbase $(call quote,$(port_base)) -- $(flags),$(call serve,$(or $(number),7)))

## step01 ... step07 ## one step, on port 7101 ... 7107
$(RUN_STEPS):
	@$(call serve,$(@:step0%=%))

## connect STEP=03 ## type lines to a running step, or to ADDR=host:port
connect:
	@go build -o .bin/connect ./step01-blocking-io/connect && exec .bin/connect \
		$(if $(call given,ADDR),$(call quote,$(call given,ADDR)),$(call address,$(or $(number),7)))

## diff STEP=04 ## what a step changed from the one before
diff:
	@$(needs_step)$(if $(filter 1,$(number)),$(error step 01 is the first; try STEP=02))
	@for file in server.go main.go; do \
		old=$$(echo step0$$(($(number) - 1))-*)/$$file new=$(call folder,$(number))/$$file; \
		diff -u -L $$old -L $$new $$old $$new; [ $$? -le 1 ] || exit 1; \
	done

## doctor ## check this machine's set-up
doctor:
	@sh docs/lab/doctor.sh

##@ Watch them work
## demo STEP=03 ## run into a step's wall
demo:
	@$(needs_step)$(call lab,demo) -step $(number) $(flags)

## trace STEP=03 ## a step's system calls, as a story and a replay; also STEP=redis
trace:
	@$(call lab,trace) $(call option,STEP,step) $(flags)

## compare ## all seven steps side by side
compare:
	@$(call lab,compare) $(flags)

## bench ## step 07 against Redis, Valkey, gnet and net
bench:
	@$(call lab,bench) $(flags)

##@ Write your own
## exercise ## check the first unfinished one; takes STEP=, NAME=, WATCH=1
exercise:
	@$(call exercise,check) $(call option,WATCH,watch)

## exercises ## list them all, with what passes
exercises:
	@$(call exercise,list)

## hint NAME=... ## a nudge; LEVEL=2 and LEVEL=3 give more
hint:
	@$(call exercise,hint) $(call option,LEVEL,level)

## solution NAME=... ## the answer, and why it is right
solution:
	@$(call exercise,solution)

## reset NAME=... ## save your version, and restore the starter
reset:
	@$(call exercise,reset)

## check ADDR=host:port ## test an echo server written in any language
check:
	@$(call lab,check) $(call option,ADDR,addr) $(flags)

##@ Read and teach
## book ## the offline book, in docs/_site
book:
	@$(call lab,book) $(flags)

## slides ## the workshop's slides
slides:
	@$(call lab,slides) $(flags)

## dist ## one archive for a room with no network, in docs/_dist
dist:
	@$(call lab,dist) $(flags)

##@ Work on the course
## test ## every test; STEP=03 tests one step
test:
ifneq ($(number),)
	go test $(RACE) $(flags) ./$(call folder,$(number))/...
else
	@go -C docs/lab build -o ../../.bin/gotestsum gotest.tools/gotestsum
	@$(go_test) $(RACE) $(flags) ./...
	@cd docs/lab && ../../$(go_test) $(flags) ./...
	@$(call lab,docscheck)
endif

## lint ## golangci-lint, on everything
lint:
	golangci-lint run ./...
	golangci-lint run --build-tags solution $(EXERCISES)
	cd docs/lab && golangci-lint run ./...

## fuzz ## fuzz the protocol parser for 30 seconds
fuzz:
	go test ./step07-full-loop/resp -run '^$$' -fuzz FuzzParse -fuzztime 30s $(flags)

## soak ## ten minutes of 5,000 unruly clients on step 07
soak:
	@$(call lab,soak) $(flags)

## docs-check ## check listings, links and transcripts against the code
docs-check:
	@$(call lab,docscheck) $(flags)

## docs-sync ## rewrite the listings from the code
docs-sync:
	@$(call lab,docscheck) -sync $(flags)

## traces ## remake the recordings in docs/traces
traces:
	@$(call lab,trace) -record $(flags)
