.PHONY: test-convert test-converted test-migrate test-migrate-claims bin/upjet-peer

test-convert: ## Convert the official providers' examples in the folder EXAMPLES, and check them against the CRDs.
	@test -d "$(EXAMPLES)" || { echo "Set EXAMPLES to a folder with aws-examples.jsonl and azure-examples.jsonl: see docs/migrate.md." >&2; exit 1; }
	go test -count=1 -v ./test/convert -examples "$$(cd "$(EXAMPLES)" && pwd)"

test-converted: tools ## Convert manifests of the older providers, and take them to Ready on the emulators. OLDER names a file with more.
	go test -count=1 -timeout=20m -v ./test/migrate -run ConvertedManifests -older "$(if $(OLDER),$(abspath $(OLDER)),testdata)"

# The peer shares all its dependencies with that of the benchmarks.
bin/upjet-peer:
	@echo "==> Building an upjet provider to move resources from (several minutes at first)"
	@cd bench && $(go-build) -o ../$@/ ./migrate/generate tool
	@cd bench && PATH="$(CURDIR)/$@:$$PATH" ../$@/generate >/dev/null
	@cd bench && $(go-build) -tags=generated -o ../$@/ ./migrate/provider

test-migrate: tools bin/upjet-peer ## Move RESOURCES live resources from a real upjet provider, with kills and GitOps syncs in between.
	go test -count=1 -timeout=45m -v ./test/migrate -run Upjet -peer "$(CURDIR)/bin/upjet-peer/provider" -resources $(RESOURCES)

test-migrate-claims: tools bin/upjet-peer ## Move live claims from a real upjet provider under real Crossplane. Linux only.
	@$(MAKE) -j1 build .tools/crossplane/go.mod
	go test -count=1 -vet=off -timeout=30m -tags=crossplane -v ./test/crossplane -run MovingAClaim -peer "$(CURDIR)/bin/upjet-peer/provider"
