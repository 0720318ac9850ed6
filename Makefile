# Each target installs what it needs. docs/development.md describes them.

export PATH := $(CURDIR)/.cache/bin:$(PATH):/usr/sbin
export ROUTEC := $(CURDIR)/.cache/bin/routec
# Tests keep out of the user's build cache.
export ROUTEC_CACHE_DIR := $(CURDIR)/.cache/build
# golangci-lint's cache holds absolute paths. Shared between checkouts, it looks for a finding's
# nolint comment in another one, and reports the finding if that checkout is gone.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-lint

# examples/monorepo is built by Bazel alone, in test-bazel.
EXAMPLES := $(patsubst %/package-lock.json,%,$(wildcard examples/*/package-lock.json))
installed = $(1:=/node_modules/.package-lock.json)
PACKAGES := node_modules/.package-lock.json $(call installed,$(EXAMPLES))
HOSTS := $(call installed,testdata/real-hosts/programs)

NODE_TEST := env NODE_COMPILE_CACHE="$(CURDIR)/.cache/node" \
	tools/if-present "the tests that Node runs" node24 --test --test-concurrency=2 --test-timeout=300000
# Extra certificates triple each start of Node, so only the tests that install from a registry get them.
OFFLINE_NODE_TEST := env -u NODE_EXTRA_CA_CERTS $(NODE_TEST)

.PHONY: generate test-examples bench bench-publish demo test lint typecheck test-go test-runtime test-bazel test-hosts test-release test-wide release routec
.NOTPARALLEL:

demo:
	tools/demo

test: lint typecheck test-go test-runtime test-hosts test-examples test-bazel

lint: $(PACKAGES)
	@tools/provide golangci-lint buildifier
	tools/if-present "the Go linters" golangci-lint run --build-tags e2e,hosts,wide
	cd examples/monorepo && ../../tools/if-present "the Go linters" golangci-lint run
	@tools/if-present "the Starlark linter" buildifier -mode=check -lint=warn $$(git ls-files '*.bazel' '*.bzl')
	npx biome ci --error-on-warnings

typecheck: $(PACKAGES) routec
	npx tsc
	for example in $(EXAMPLES); do routec check $$example || exit 1; done

test-go: $(PACKAGES)
	@tools/provide cosign ip
	go test ./...

test-runtime: $(PACKAGES) $(call installed,testdata/rstest testdata/released/project testdata/oldest-peers testdata/packaging) routec
	@tools/provide node24 chromium ffmpeg postgres
	$(OFFLINE_NODE_TEST) 'runtime/test/*.test.ts'

test-hosts: $(PACKAGES) $(HOSTS) routec
	@tools/provide node24 ip
	$(OFFLINE_NODE_TEST) 'runtime/test/hosts/*.test.ts'

test-examples: $(PACKAGES) routec
	for example in $(EXAMPLES); do routec test $$example || exit 1; done

test-bazel: $(PACKAGES)
	go test -tags e2e -count=1 -timeout 40m ./tools/e2e

test-release:
	go test -tags e2e -count=1 -timeout 20m -run TestNewProject ./tools/release

release:
	go test -tags e2e -count=1 -timeout 40m ./tools/release
	tools/release/archives dist/release

bench: node_modules/.package-lock.json tools/bench/node_modules/.package-lock.json routec
	@tools/provide node24 time
	@node24 tools/bench/main.ts $(ARGS)

bench-publish: node_modules/.package-lock.json tools/bench/node_modules/.package-lock.json
	@tools/provide node24
	@node24 tools/bench/publish.ts
	@node_modules/.bin/biome format --write docs/performance.json

CORPORA := $(addprefix testdata/,first-sdk libraries package-managers popular tailwind unbundled)

# The fixture is installed with no scripts, which leaves ssh2 without its addon. Unoptimised, SQLite compiles sooner.
SQLITE := testdata/unbundled/node_modules/better-sqlite3/build/Release/better_sqlite3.node

$(SQLITE): | $(call installed,testdata/unbundled)
	cd testdata/unbundled && CFLAGS=-O0 CXXFLAGS=-O0 npm_config_build_from_source=true npm rebuild better-sqlite3

test-wide: $(PACKAGES) $(HOSTS) $(call installed,$(CORPORA)) $(SQLITE) routec test-release
	@tools/provide node24 chromium nginx skopeo umoci ip strace postgres
	go test -tags hosts -count=1 ./compiler/internal/hosts/installed
	$(NODE_TEST) 'runtime/test/wide/*.test.ts'
	tools/wide-go
	tools/fuzz

generate:
	go test -count=1 ./compiler/internal/generate -update

routec:
	go build -o $(ROUTEC) ./compiler/cmd/routec

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts
