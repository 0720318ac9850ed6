# Each target installs what it needs. docs/development.md describes them.

export PATH := $(CURDIR)/.cache/bin:$(PATH):/usr/sbin
export ROUTEC := $(CURDIR)/.cache/bin/routec
# golangci-lint's cache holds absolute paths. Shared between checkouts, it looks for a finding's
# nolint comment in another one, and reports the finding if that checkout is gone.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-lint

EXAMPLES := $(patsubst %/package.json,%,$(wildcard examples/*/package.json))
PACKAGES := node_modules/.package-lock.json $(EXAMPLES:=/node_modules/.package-lock.json)

.PHONY: test-examples bench demo test lint typecheck test-go test-runtime test-bazel test-hosts test-release release routec
.NOTPARALLEL:

demo:
	tools/demo

test: lint typecheck test-go test-runtime test-examples test-bazel test-release

lint: $(PACKAGES)
	@tools/provide golangci-lint buildifier
	tools/if-present "the Go linters" golangci-lint run --build-tags e2e,hosts
	@tools/if-present "the Starlark linter" buildifier -mode=check -lint=warn $$(git ls-files '*.bazel' '*.bzl')
	npx biome ci --error-on-warnings

typecheck: $(PACKAGES) routec
	npx tsc
	for example in $(EXAMPLES); do routec check $$example || exit 1; done

test-go: $(PACKAGES)
	go test ./...

# These tests start Node hundreds of times and use no TLS. Extra certificates would triple each start.
test-runtime: $(PACKAGES) testdata/rstest/node_modules/.package-lock.json routec
	@tools/provide node24 chromium ffmpeg
	env -u NODE_EXTRA_CA_CERTS NODE_COMPILE_CACHE="$(CURDIR)/.cache/node" \
		tools/if-present "the runtime's tests" node24 --test --test-concurrency=2 --test-timeout=300000 'runtime/test/**/*.test.ts'

test-examples: $(PACKAGES) routec
	for example in $(EXAMPLES); do routec test $$example || exit 1; done

test-bazel: $(PACKAGES)
	@tools/provide nginx
	go test -tags e2e -count=1 -timeout 40m ./tools/e2e

test-release:
	go test -tags e2e -count=1 -timeout 20m -run TestNewProject ./tools/release

release:
	go test -tags e2e -count=1 -timeout 40m ./tools/release
	tools/release/archives dist/release

bench: node_modules/.package-lock.json tools/bench/node_modules/.package-lock.json routec
	@tools/provide node24 time
	@node24 tools/bench/main.ts $(ARGS)

# Not part of `make test`: it installs the hosts' own programs, and needs Linux's unshare.
test-hosts: $(PACKAGES)
	npm install --prefix .cache/hosts --ignore-scripts --no-audit --no-fund @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3
	go test -tags hosts -count=1 ./compiler/internal/hosts/installed

routec:
	go build -o $(ROUTEC) ./compiler/cmd/routec

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts
