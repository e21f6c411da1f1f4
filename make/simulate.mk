HISTORIES ?= 1000000
SEED ?= 1

.PHONY: simulate test-planted test-race
simulate: ## Run HISTORIES simulated histories from SEED on all cores, and shrink what fails.
	go test -count=1 -timeout=0 -v -run TestHistories ./engine/internal/simulation -args -histories=$(HISTORIES) -seed=$(SEED)

test-planted: ## Plant bugs in the lifecycle one at a time, and fail unless the simulation catches each.
	go test -count=1 -timeout=1h -v -run TestPlantedBugs ./engine/internal/simulation -args -planted=200000

# The race detector needs cgo, and compiles every dependency again, so it gets the packages that have few.
test-race: ## Run the unit tests of the engine's rules and concurrent parts under the race detector.
	CGO_ENABLED=1 go test -race -count=1 -vet=off $(addprefix ./engine/internal/,lifecycle fair/... scrub)
