# Tools live in a per-user cache, so that every clone shares them.
export TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/sparsescope
export PATH := $(TOOLS)/bin:$(TOOLS)/conda/bin:$(TOOLS)/python/bin:$(PATH)
export TRUNK_SKIP_VERSION_CHECK := true
# With a shell named, make looks commands up on the PATH above.
SHELL := /usr/bin/env bash
PORT ?= 8080

.PHONY: run dist test lint bench setup-site setup-browser setup-python

run: setup-site
	trunk serve --release --port $(PORT)

dist: setup-site
	trunk build --release

# The tests get a quick build of the site. `make bench` uses the one that is shipped.
test: setup-site setup-browser
	cargo test --locked
	mkdir -p target/site
	trunk build --dist target/site
	SITE=target/site npx playwright test

lint: setup-site setup-browser setup-python
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked --target wasm32-unknown-unknown --features web \
	  --lib --bin playground --bin basic --bin figure --bin studio --bin worker -- -D warnings
	npx prettier --log-level warn --check .
	npx eslint --max-warnings 0 .
	npx tsc
	ruff check --quiet .
	ruff format --quiet --check .
	mypy
	shellcheck .ci/run scripts/*.sh

bench: dist setup-browser setup-python
	cargo build --locked --release --bin sparsescope --example engine
	node bench/run.js $(ARGS)

setup-site setup-browser setup-python:
	@scripts/setup.sh $(@:setup-%=%)
