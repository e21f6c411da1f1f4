.PHONY: test-harbor-recordings

test-harbor-recordings: ## Compare the Harbor provider and the fake Harbor with the recordings in the folder HARBOR_RECORDINGS.
	@test -f "$(HARBOR_RECORDINGS)/provider-schema.json" || { \
	  echo "Set HARBOR_RECORDINGS to a folder with provider-schema.json, exchanges/ and states/ (docs/harbor.md)." >&2; exit 1; }
	HARBOR_RECORDINGS="$(abspath $(HARBOR_RECORDINGS))" go test -count=1 -tags=recordings -run 'Official|Replay' ./internal/harbor ./internal/sandbox/fakeharbor
