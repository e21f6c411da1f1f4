.PHONY: test-convert

test-convert: ## Convert the official providers' examples in the folder EXAMPLES, and check them against the CRDs.
	@test -d "$(EXAMPLES)" || { echo "Set EXAMPLES to a folder with aws-examples.jsonl and azure-examples.jsonl: see docs/migrate.md." >&2; exit 1; }
	go test -count=1 -v ./test/convert -examples "$$(cd "$(EXAMPLES)" && pwd)"
