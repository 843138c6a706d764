PREFIX ?= $(HOME)/.local
BAZEL := tools/bazel

.PHONY: build run test fuzz soak wine bench names install generate release

build:
	@tools/bootstrap build
	$(BAZEL) run //release:dist

run: build
	@tools/bootstrap run
	$(BAZEL) run //tools/demo -- "$(CURDIR)/dist/omw"

test:
	@tools/bootstrap test
	$(BAZEL) test $(BAZEL_FLAGS) //...

fuzz:
	@tools/bootstrap test
	tools/fuzz $(FUZZ_SECONDS)

soak:
	@tools/bootstrap test
	$(BAZEL) test --test_output=streamed //e2e/endurance:soak_chrome //e2e/endurance:soak_firefox

wine:
	@tools/bootstrap wine
	$(BAZEL) test //e2e/wine:chrome //e2e/wine:firefox

bench:
	@tools/bootstrap test
	@$(MAKE) --no-print-directory build
	e2e/bench/run $(ONLY)

names:
	@test -d "$(WPT)" || { echo "Usage: make names WPT=FOLDER, the accname/name folder of web-platform-tests" >&2; exit 1; }
	@tools/bootstrap test
	$(BAZEL) test //e2e/engine:all --test_filter=TestAccessibleNames --test_arg=-accname="$(abspath $(WPT))" \
		--sandbox_add_mount_pair="$(abspath $(WPT))" --test_output=all --cache_test_results=no

install: build
	@tools/install "$(DESTDIR)" "$(PREFIX)"

generate:
	@tools/bootstrap build
	$(BAZEL) run //tools/lint:fix

release:
	@tools/bootstrap build
	$(BAZEL) run //release:dist_release
