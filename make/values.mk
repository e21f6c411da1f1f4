.PHONY: test-values
test-values: tools ## Test values and references, with the examples that need the AWS and Azure plugins.
	go test -count=1 -timeout=20m -v ./test/values -args -plugins
