# Every build uses the same settings, so that Go compiles each package once.
export GOFLAGS := -trimpath
export CGO_ENABLED := 0
# golangci-lint's usual cache gives one clone the findings and paths of another, which no exclusion matches.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/lint
# Sandbox.Build has the same flags, so the tests find bin/ current.
go-build := go build -buildvcs=false -ldflags=-w

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
MAKEFLAGS += --no-print-directory
.PHONY: help tools generate check-generated build lint test up down demo bin/sandbox bin/terrakind

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

# A .tools that links to another clone's is that clone's to update.
tools: ## Install the programs of environment.yml into .tools.
	@test -L .tools || cmp -s environment.yml .tools/environment.yml || { \
	  conda=$$(command -v micromamba || command -v mamba || command -v conda) || { \
	    echo "The sandbox's programs come from conda-forge, but none of micromamba, mamba and conda is installed." >&2; \
	    echo "Install one (https://mamba.readthedocs.io) and try again. 'go test -short ./...' needs only Go." >&2; \
	    exit 1; }; \
	  echo "==> Installing Kubernetes, moto and the Terraform providers into .tools (3 GB)"; \
	  rm -rf .tools && "$$conda" env create --quiet --yes --prefix "$(CURDIR)/.tools" --file environment.yml && \
	  cp environment.yml .tools/; }

generate: ## Regenerate the kinds, CRDs and examples from config/.
	@echo "==> Generating (a first run compiles for a few minutes)"
	go generate ./...

check-generated: bin/terrakind ## Fail if a generated file is not current.
	bin/terrakind generate --check

build: ## Build terrakind and the providers into bin/.
	@echo "==> Building (a first run compiles for a few minutes)"
	@$(go-build) -o bin/ ./cmd/...

lint: tools ## Run go vet and golangci-lint.
	@echo "==> Linting"
	go vet ./...
	@.tools/bin/golangci-lint run

# The tools download while Go compiles. Go's test cache cannot see into the providers that the
# tests run, hence -count. The end-to-end tests mostly wait, so more run at once than there are cores.
test: ## Check the generated files, lint, and run the tests.
	@$(MAKE) -j2 tools build
	@$(MAKE) -j1 check-generated lint test-race
	go test -count=1 -vet=off -timeout=25m -p=4 -parallel=16 ./...

up: ## Start the sandbox and the providers in the background.
	@$(MAKE) -j2 tools build
	@$(MAKE) bin/sandbox
	@bin/sandbox up

# It builds nothing that it has, so it works while the code is broken.
down: ## Stop the sandbox.
	@test ! -d .sandbox || test -x bin/sandbox || $(MAKE) bin/sandbox
	@test ! -d .sandbox || bin/sandbox down

demo: ## Take examples/quickstart to Ready in a sandbox, and delete it again.
	@$(MAKE) -j2 tools generate
	@$(MAKE) -j1 build bin/sandbox
	@bin/sandbox demo

bin/sandbox:
	@$(go-build) -o $@ ./internal/sandbox/cmd/sandbox

bin/terrakind:
	@$(go-build) -o $@ ./cmd/terrakind

include $(wildcard make/*.mk)
