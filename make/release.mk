.PHONY: record-release record-api record-clusters

record-release: check-generated ## Record the committed CRDs as the released API, which make test then protects.
	go test -count=1 ./test/released -record

record-api: ## Bring config/*/api.txt up to date for the kinds that are not committed, after a change to the rules.
	go test -count=1 ./test/released -run TestEveryKindIsRecorded -record

record-clusters: tools ## Record what the providers in the folder RELEASE leave in a cluster, which make test then upgrades.
	go test -count=1 ./test/released -run TestRecordClusters -release=$(abspath $(RELEASE))

.PHONY: upgrade test-upgrade
upgrade: bin/terrakind ## Move PROVIDER to the Terraform provider at PLUGIN, keep the API, and print a report for the release notes.
	@test -n "$(PROVIDER)" -a -n "$(PLUGIN)" || { echo "Name both, as in: make upgrade PROVIDER=aws PLUGIN=path/to/terraform-provider-aws_v6.47.0" >&2; exit 1; }
	@bin/terrakind upgrade --provider '$(PROVIDER)' --plugin '$(PLUGIN)' $(if $(VERSION),--version '$(VERSION)')

old-plugins := $(addprefix .cache/old/,aws-5.100.0 aws-6.9.0 azurerm-3.62.1 azurerm-4.65.0)

test-upgrade: tools $(addsuffix /schema.json.gz,$(old-plugins)) ## Go from four old plugins to today's: every kind's API, and running resources on moto.
	go test -count=1 -timeout=60m -v ./test/upgrade -old "$(CURDIR)/.cache/old"

.cache/old/%/schema.json.gz: | bin/terrakind
	@echo "==> Installing terraform-provider-$* into $(@D)"
	@rm -rf $(@D) && "$$(command -v micromamba || command -v mamba || command -v conda)" create --quiet --yes --prefix "$(CURDIR)/$(@D)" \
	  --override-channels --channel conda-forge terraform-provider-$(subst -,=,$*)
	bin/terrakind schema --plugin "$$(find $(@D) -type f -name 'terraform-provider-*' -size +1M)" --version $(lastword $(subst -, ,$*)) --out $@
