# A front for CMake. For example: make test BUILD=build-debug CMAKE_FLAGS=-DCMAKE_BUILD_TYPE=Debug
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

export WEFT := $(abspath $(BUILD))/weft
# CMake reads this only for a new folder, so one configured without Ninja goes on working.
export CMAKE_GENERATOR ?= $(if $(shell command -v ninja),Ninja,Unix Makefiles)
MAKEFLAGS += --no-print-directory

define build
cmake -S . -B $(BUILD) --log-level=NOTICE $(1) $(CMAKE_FLAGS)
cmake --build $(BUILD) --parallel $(JOBS)
endef

.PHONY: all test test-program test-threads test-arm64 demo lint format bench install package clean
# The targets share a build folder, and CMake builds in parallel by itself.
.NOTPARALLEL:

all:
	$(call build)

# A step of its own, so that the search for Ninja above comes after it.
needs-%:
	scripts/install-packages $(subst -, ,$*)

test: test-program needs-browser
	npm run test:viewer
	npm run test:browser
	scripts/install-consumers
	node --test tests/consumers/*.test.mjs

# The tests of the C code: everything but the page.
test-program: needs-build-package-test
	$(call build,-DWEFT_TESTS=ON)
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel $(JOBS)
	node --test --test-concurrency=$(JOBS) tests/cli/*.test.mjs

# The library's threads under ThreadSanitizer. It builds only what that one test needs.
test-threads: needs-build-test
	cmake -S . -B $(BUILD)/threads --log-level=NOTICE -DWEFT_LIBRARIES_ONLY=ON -DWEFT_TESTS=ON \
	    -DWEFT_SANITIZE=thread -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG="-Og -g1" $(CMAKE_FLAGS)
	cmake --build $(BUILD)/threads --parallel $(JOBS) --target library_threads_test
	TSAN_OPTIONS=halt_on_error=1 ctest --test-dir $(BUILD)/threads --output-on-failure \
	    --no-tests=error --tests-regex '^library_threads_test$$'

# The NEON scanner against its plain twin, in an emulator.
test-arm64: needs-build-arm64
	scripts/fetch-arm64-libraries $(BUILD)/arm64/root
	CMAKE_TOOLCHAIN_FILE=$(abspath cmake/arm64.cmake) cmake -S . -B $(BUILD)/arm64 --log-level=NOTICE \
	    -DCMAKE_SYSROOT=$(abspath $(BUILD))/arm64/root -DWEFT_TESTS=ON $(CMAKE_FLAGS)
	cmake --build $(BUILD)/arm64 --parallel $(JOBS) --target scanner_test
	ctest --test-dir $(BUILD)/arm64 --verbose --no-tests=error --tests-regex '^scanner_test$$'

demo: needs-build
	$(call build)
	scripts/demo $(BUILD) "$$TRACE"

lint: needs-build-test-lint
	$(call build,-DWEFT_TESTS=ON)
	scripts/lint $(BUILD) $(JOBS)
	npm run typecheck

format: needs-build-lint
	$(call build)
	cmake --build $(BUILD) --target described
	scripts/list-c-files | xargs clang-format -i
	npm run format

bench: needs-build-browser-bench
	$(call build)
	node bench/run.mjs $(ONLY)

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"

package: needs-build-package
	$(call build)
	cpack --config $(BUILD)/CPackConfig.cmake

clean:
	rm -rf $(BUILD)
