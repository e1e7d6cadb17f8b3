# Type make to list the targets. Most of them build a Go program and run it.
#
# "demo.options = STEP" lets you type: make demo STEP=03. In a recipe, $(options)
# is what you typed, as flags: -step 03. The files included at the end do that.

# Step N listens on port PORTBASE+N.
PORTBASE ?= 7100

help:
	@awk -F ' *## *' '/^##@/ { print "\n" substr($$0, 5) } \
		/^## / { printf "  make %-24s %s\n", $$2, $$3 }' Makefile
	@printf '\n%s\n%s\n' 'ARGS passes flags, as in: make step04 ARGS=-edge. Start reading at docs/README.md.' \
		'KERNEL=model puts run, stepNN, stage, exercise or test on the model kernel.'

##@ Run the steps

## run ## step 07, the Redis-protocol server; STEP=03 runs another
run.options = STEP NAME DIR KERNEL ARGS
run:
	@$(if $(NAME)$(DIR),$(call tool,exercise) run $(options) -portbase $(PORTBASE) -- $(ARGS),$(call serve,$(or $(number),7)))

## step01 ... step07 ## one step, on port 7101 ... 7107
step.options = KERNEL ARGS
step01 step02 step03 step04 step05 step06 step07:
	@$(call serve,$(@:step0%=%))

## connect STEP=03 ## type lines to a running step, or to ADDR=host:port
connect.options = STEP ADDR
connect:
	@go build -o $(bin)/connect ./step01-blocking-io/connect
	@exec $(bin)/connect $(if $(ADDR),$(call quote,$(ADDR)),$(call address,$(or $(number),7)))

## diff STEP=04 ## what a step changed from the one before
diff.options = STEP
diff:
	@$(needs_step) $(call script,diff.sh) $(number)

## doctor ## check this machine's set-up
doctor:
	@$(call script,doctor.sh)

##@ Build your own loop

## new ## start it, in myloop/; DIR= puts it elsewhere
new.options = DIR
new:
	@$(call tool,exercise) new $(options)

## stage ## show and check your next stage; takes STAGE=, WATCH=1, CMD=
stage.options = STAGE DIR CMD WATCH KERNEL
stage:
	@$(call tool,exercise) stage $(options)

## stages ## list them all, with what passes
stages.options = DIR CMD KERNEL
stages:
	@$(call tool,exercise) stages $(options)

## hint STAGE=3 ## a nudge; LEVEL=2 and LEVEL=3 give more
hint.options = STAGE NAME STEP LEVEL DIR CMD
hint:
	@$(call tool,exercise) hint $(options)

## solution STAGE=3 ## the answer, and why it is right
solution.options = STAGE NAME STEP DIR CMD
solution:
	@$(call tool,exercise) solution $(options)

## catchup STAGE=3 ## save your work, and go on from ours
catchup.options = STAGE DIR
catchup:
	@$(call tool,exercise) catchup $(options)

## check CMD='./server' ## test an echo server in any language; or DIR=, or ADDR=host:port
check.options = CMD DIR NAME ADDR ARGS
check:
	@$(call tool,check) $(options) $(ARGS)

##@ Practise (hint, solution and run also take an exercise's NAME=)

## exercise ## check the first unfinished one; takes STEP=, NAME=, WATCH=1
exercise.options = STEP NAME WATCH KERNEL SEED
exercise:
	@$(call tool,exercise) check $(options)

## exercises ## list them all, with what passes
exercises.options = STEP NAME KERNEL
exercises:
	@$(call tool,exercise) list $(options)

## reset NAME=... ## save your version, and restore the starter
reset.options = NAME STEP
reset:
	@$(call tool,exercise) reset $(options)

##@ Watch them work (these, and run, take DIR=myloop for your own loop)

## demo STEP=03 ## run into a step's wall
demo.options = STEP NAME DIR ARGS
demo:
	@$(needs_step) $(call tool,demo) $(options) $(ARGS)

## play STEP=04 ## step through it in a browser, as its clients
play.options = STEP NAME DIR ARGS
play:
	@$(call tool,book) -play $(options) -- $(ARGS)

## trace STEP=03 ## a step's system calls, as a story and a replay; also STEP=redis
trace.options = STEP NAME DIR ARGS
trace:
	@$(call tool,trace) $(options) $(ARGS)

## compare ## all seven steps side by side
compare.options = NAME DIR ARGS
compare:
	@$(call tool,compare) $(options) $(ARGS)

## bench ## step 07 against Redis, Valkey, gnet and net
bench.options = DIR ARGS
bench:
	@$(call tool,bench) $(options) $(ARGS)

##@ Read and teach

## book ## the offline book, in docs/_site
book.options = ARGS
book:
	@$(call tool,book) $(ARGS)

## slides ## the workshop's slides
slides.options = ARGS
slides:
	@$(call tool,slides) $(ARGS)

## dist ## one archive for a room with no network, in docs/_dist
dist.options = ARGS
dist:
	@$(call tool,dist) $(ARGS)

## grade DIR=handins ## run and mark the loop in each folder there
grade.options = DIR STAGE CMD ARGS
grade:
	@$(call tool,exercise) grade $(options) -- $(ARGS)

##@ Work on the course

## test ## every test; STEP=03 tests one step
test.options = STEP KERNEL ARGS
test:
	@$(if $(STEP),$(call test_step,$(number)),$(if $(filter model,$(KERNEL)),$(test_on_model),$(test_everything)))

test_step = $(call go_step,$1,test,-tests) $(RACE) $(ARGS) ./$(call folder,$1)/...
test_on_model = $(call model,-tests .) go test $(overlay) $(RACE) $(ARGS) $(patsubst %,./%/...,$(wildcard step0*))

# Plain go test does not say what it skipped, or why; gotestsum does.
define test_everything
go -C docs/lab build -o $(bin)/gotestsum gotest.tools/gotestsum
@$(bin)/gotestsum --format-hide-empty-pkg -- $(RACE) $(ARGS) ./...
@$(if $(lacking),$(if $(KERNEL),,$(call test_step,4)))
@cd docs/lab && $(bin)/gotestsum --format-hide-empty-pkg -- $(ARGS) ./...
@$(call tool,docscheck)
endef

## scenes ## play the steps' scenes on the model kernel; takes STEP=, SEED=7 or SEED=1-1000
scenes.options = STEP SEED
scenes:
	@$(call model,-tests .) go test $(overlay) $(RACE) -timeout=0 -run=Scenes $(addprefix ./,$(if $(STEP),$(call folder,$(number)),$(wildcard step0*) docs/kit/scene))

## lint ## golangci-lint, on everything
lint:
	golangci-lint run ./...
	golangci-lint run --build-tags exercise ./docs/stages
	@$(call tool,exercise) lint
	GOOS=js GOARCH=wasm golangci-lint run --tests=false $(addprefix ./docs/kit/,kernel/... play worker child echocheck)
	cd docs/lab && golangci-lint run --build-tags release ./...
	cd docs/lab && GOOS=js GOARCH=wasm golangci-lint run ./internal/editor/inpage

## fuzz ## fuzz the protocol parser for 30 seconds
fuzz.options = ARGS
fuzz:
	go test ./step07-full-loop/resp -run '^$$' -fuzz FuzzParse -fuzztime 30s $(ARGS)

## soak ## ten minutes of 5,000 unruly clients on step 07
soak.options = ARGS
soak:
	@$(call tool,soak) $(ARGS)

## docs-check ## check listings, links and transcripts against the code
docs-check.options = ARGS
docs-check:
	@$(call tool,docscheck) $(ARGS)

## docs-sync ## rewrite the listings from the code
docs-sync.options = ARGS
docs-sync:
	@$(call tool,docscheck) -sync $(ARGS)

## traces ## remake the recordings in docs/traces
traces.options = ARGS
traces:
	@$(call tool,trace) -record $(ARGS)

include docs/lab/make/options.mk docs/lab/make/build.mk docs/lab/make/kernel.mk
