PORTBASE ?= 7100

run step01 step02:
	@echo "listening on 127.0.0.1:$$(($(PORTBASE) + 1))" $(STEP) $(ARGS)
	@cat

SETTINGS := GO%
run.options = STEP ARGS
step.options = ARGS
