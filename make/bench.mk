# docs/performance.md describes these. BENCH takes flags, such as BENCH='--runs=1 --large=2000'.
BENCH ?=

.PHONY: bench bench-aws bench-fleet bin/bench check-bench lint-bench

bench: tools build bin/bench ## Compare with upjet, and write dist/bench.json. Linux only.
	bin/bench/bench compare --out dist/bench.json $(BENCH)

bench-aws: tools build bin/bench ## Measure provider-aws with its plugin, on moto. Linux only.
	bin/bench/bench aws $(BENCH)

bench-fleet: tools build bin/bench ## Load 50,000 resources into one process, and edit one after a restart. Linux only.
	bin/bench/bench fleet $(BENCH)

bin/bench:
	@echo "==> Building the benchmarks and the upjet provider"
	@cd bench && $(go-build) -o ../$@/ . ./floor ./upjet/generate tool
	@cd bench && PATH="$(CURDIR)/$@:$$PATH" ../$@/generate harbor >/dev/null
	@cd bench && $(go-build) -tags=generated -o ../$@/ ./upjet/provider

# Not bench/generated, which upjet writes.
bench-written := . ./floor ./upjet/...

# These four linters would analyse every dependency again, for a second module. lint-bench runs them.
lint: check-bench
check-bench: tools
	cd bench && go vet ./... && ../.tools/bin/golangci-lint run --disable=govet,modernize,staticcheck,unused $(bench-written)

lint-bench: tools bin/bench ## Lint the benchmarks with every linter, and the peer's main package too.
	@cd bench && ../.tools/bin/golangci-lint run --build-tags=generated $(bench-written)
