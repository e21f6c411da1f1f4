.PHONY: test-kinds test-deletes
test-kinds: tools ## Take each kind's example through create, plan, adopt and delete. PROVIDER=aws and ONLY='ec2/*,iam/role' narrow it.
	go test -count=1 -timeout=90m -v ./test/kinds -run TestKinds -args -providers='$(or $(PROVIDER),aws azure)' -only='$(ONLY)'

test-deletes: tools ## Show that a created, an adopted and a restored resource send the same delete, for each kind that has arguments for that.
	go test -count=1 -timeout=60m -v ./test/kinds -run TestDeletes -args -providers=aws -only='$(ONLY)'
