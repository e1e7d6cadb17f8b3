# Reads the options on make's command line, and refuses mistakes before anything
# runs. Use nothing newer than GNU Make 3.81, which is what macOS ships.

TARGETS := $(shell sed -nE 's/^([a-z][a-z0-9 -]*):[[:space:]]*$$/\1/p' Makefile)
.PHONY: $(TARGETS)
OPTIONS := $(sort $(foreach each,$(filter %.options,$(.VARIABLES)),$($(each))))
# Any target takes these, and passes them on in the environment.
SETTINGS := GO% CGO_% CC CXX RACE CI NO_COLOR TERM TMPDIR HOME PATH SHELL LANG LC_% XDG_% %_PROXY %_proxy

comma := ,
quote = '$(subst ','\'',$1)'
pipe = $(shell printf '%s\n' $(call quote,$1) | $2)
upper = $(call pipe,$1,tr a-z A-Z)
takes = $($(patsubst step0%,step,$1).options)
goals := $(or $(filter $(TARGETS),$(MAKECMDGOALS)),help)
goal := $(firstword $(goals))

# An option may be typed in any case, but counts only on the command line: WSL2,
# for one, sets NAME in the environment. It stays text, even if it holds a $.
typed := $(foreach each,$(.VARIABLES),$(if $(findstring command line,$(origin $(each))),$(each)))
typed := $(filter-out $(SETTINGS),$(typed))
unexport $(OPTIONS) $(typed)
MAKEOVERRIDES :=
$(foreach each,$(typed),$(eval \
	typed.$(call upper,$(each)) := $$(call pipe,$$(value $(each)),sed 's/[[:space:]]*$$$$//')))
$(foreach each,$(OPTIONS),$(eval override $(each) := $$(typed.$(each))))
override PORTBASE := $(or $(typed.PORTBASE),$(strip $(PORTBASE)),7100)
export PORTBASE
export EVENTLOOP_SEED := $(SEED)

# The recipe's options as flags. ARGS holds flags already, and SEED goes in the environment.
given = $(foreach each,$(filter-out ARGS SEED,$(call takes,$@)),$(if $($(each)),$(each)))
options = $(foreach each,$(given),-$(call pipe,$(each),tr A-Z a-z) $(call quote,$($(each))))

# In "make demo 3", make would run demo and only then object to the 3. A step
# that follows another target is a stray word too, as in "make run step03".
stray := $(firstword $(filter-out $(goal) $(filter-out step0%,$(TARGETS)),$(MAKECMDGOALS)))
ifneq ($(and $(filter $(goal),$(MAKECMDGOALS)),$(stray)),)
guesses := $(if $(findstring :,$(stray)),ADDR) \
	$(if $(filter step% 0% 1% 2% 3 4 5 6 7 8 9 redis kv,$(stray)),STAGE STEP) \
	$(if $(wildcard $(stray)/.),DIR) NAME ADDR STEP STAGE DIR
meant := $(firstword $(filter $(call takes,$(goal)),$(guesses)))
unquoted := $(firstword $(if $(CMD),CMD) $(if $(ARGS),ARGS))
advice := $(if $(unquoted),$(goal) $(unquoted)=$(call quote,$($(unquoted)) $(stray)),$(if $(meant),$(goal) $(meant)=$(stray),help))
$(error stray word "$(stray)"; try: make $(advice))
endif

taken := $(strip $(foreach each,$(goals),$(call takes,$(each))))
refused := $(firstword $(foreach each,$(typed),$(if $(filter $(taken) PORTBASE,$(call upper,$(each))),,$(each))))
ifneq ($(and $(filter KERNEL,$(call upper,$(refused))),$(filter demo trace traces compare bench soak,$(goal))),)
$(error make $(goal) measures the real kernel; leave out KERNEL=)
else ifneq ($(refused),)
near := $(shell awk -v typed=$(call quote,$(refused)) -v known='$(taken) PORTBASE' -f docs/lab/make/near.awk)
$(error make $(goal) does not take $(refused)=$(if $(near),; did you mean $(near)=?,.) It takes $(or $(subst = ,=$(comma) ,$(taken:%=%=)),no options))
endif

ifeq ($(call pipe,$(PORTBASE),grep -x '[1-9][0-9]*')$(filter doctor,$(goals)),)
$(error PORTBASE is "$(PORTBASE)", which is not a port number; try PORTBASE=7200)
endif

# STEP may be 3, 03, step03 or step03-select, in any case; number is then 3.
number := $(if $(STEP),$(call pipe,$(STEP),tr A-Z a-z | sed -nE 's:^(\./)?(step)?[ -]*0?([1-7])(-[a-z-]*)?/?$$:\3:p'))
needs_step = $(if $(number),,$(error say which step, as in: make $@ STEP=04))
# trace and play know more than the seven steps, and judge STEP for themselves.
ifeq ($(if $(STEP),$(number)$(filter trace play,$(goals)),none),)
$(error there is no step "$(STEP)"; give STEP=1 to STEP=7)
endif

# DIR starts from where you stand, which make -C leaves in PWD. Without -C, PWD may
# be stale, as when Python starts make. zsh leaves the ~ in DIR=~/loop to us.
moved = $(filter -C% -sC% --directory%,$(shell xargs -0 2>/dev/null </proc/$$PPID/cmdline || ps -o args= -p $$PPID))
ifneq ($(filter ~ ~/%,$(firstword $(DIR))),)
override DIR := $(HOME)$(call pipe,$(DIR),cut -c2-)
else ifneq ($(and $(filter-out /%,$(firstword $(DIR))),$(PWD)),)
override DIR := $(if $(moved),$(value PWD)/)$(DIR)
endif
