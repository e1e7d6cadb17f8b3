# Which kernel a step runs on: the real one, or the model in docs/kit/kernel.
# Stages and exercises choose for themselves, from the flag -kernel.

override KERNEL := $(if $(KERNEL),$(call pipe,$(KERNEL),tr A-Z a-z))
ifneq ($(filter-out model real,$(KERNEL)),)
$(error there is no kernel "$(KERNEL)"; give KERNEL=model or KERNEL=real)
endif

system := $(shell uname -s)
# The ways of waiting that this system lacks, and that the model supplies unasked.
lacking := $(if $(filter Linux,$(system)),,epoll $(if $(filter SunOS,$(system)),,evport))
# Of those, the ones that step $1 would use.
missed = $(filter $(lacking),$(if $(filter 4,$1),epoll) $(subst =, ,$(ARGS)))
refuse_real = $(if $(KERNEL),$(error $(system) has no $(firstword $(call missed,$1)); leave out KERNEL=real to use the model))
on_model = $(or $(filter model,$(KERNEL)),$(if $(call missed,$1),$(call refuse_real,$1)model))

# An overlay has Go compile the folders in $1 against the model. Put $(model) before
# the command, and $(overlay) among its flags.
model = go build -o $(bin)/overlay ./docs/kit/kernel/cmd/overlay && \
	overlay=$$($(bin)/overlay $1) && export EVENTLOOP_KERNEL=model &&
overlay = -overlay "$$overlay"

# "go $2" for step $1, on the kernel that suits it. $3 holds flags for the overlay.
go_step = $(if $(call on_model,$1),$(call model,$3 $(call folder,$1)) go $2 $(overlay),go $2)
