.PHONY: record-release record-clusters

record-release: check-generated ## Record the committed CRDs as the released API, which make test then protects.
	go test -count=1 ./test/released -record

record-clusters: tools ## Record what the providers in the folder RELEASE leave in a cluster, which make test then upgrades.
	go test -count=1 ./test/released -run TestRecordClusters -release=$(abspath $(RELEASE))
