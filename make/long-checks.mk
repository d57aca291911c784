# Checks that take too long for `make test`.

# Tries the special functions on every f32 input, in each vector build. It takes some minutes.
.PHONY: accuracy
accuracy: $(BUILD)/test-bin/special-accuracy
	$< 1

# Compares the timing model with the slow one in test/oracles, on far more programs than the
# tests do. `make reference REFERENCE_SEEDS='5000 100'` takes others: 100 from seed 5000.

REFERENCE_SEEDS ?= 1000 1000
COMPARE = PYTHONPATH=test/oracles python3 -B test/vm/reference/Inputs/compare.py --simt $(BUILD)/simt $(BUILD)/reference
REFERENCE_MACHINES := $(addprefix reference-,toy scalar v100 h100 b200)

.PHONY: reference reference-random reference-crowded $(REFERENCE_MACHINES)
reference: reference-random reference-crowded $(REFERENCE_MACHINES)

reference-random: $(BUILD)/simt
	$(COMPARE)/random $(REFERENCE_SEEDS)

reference-crowded: $(BUILD)/simt
	$(COMPARE)/crowded $(firstword $(REFERENCE_SEEDS)) 100 --crowded

$(REFERENCE_MACHINES): reference-%: $(BUILD)/simt
	$(COMPARE)/$* $(firstword $(REFERENCE_SEEDS)) 80 --machine $*

# Timed runs on several host threads, under ThreadSanitizer.

THREADS_BUILD := $(BUILD)/threads

.PHONY: test-threads
test-threads: $(BUILD)/simt $(BUILD)/test-bin/racing-bytes
	$(MAKE) BUILD=$(THREADS_BUILD) CC=clang CFLAGS='-O1 -gline-tables-only -fsanitize=thread' all
	test/lit $(LIT_FLAGS) --param build=$(abspath $(BUILD)) --param features=threads test/threads
