.PHONY: test-linked provider-tools test-providers test-google bench-run

provider-tools := $(CURDIR)/.cache/providers

test-linked: tools ## Make providers with terrakind init that link OpenStack's and a framework provider in, and run them.
	go test -count=1 -timeout=45m -v ./test/own -run Linked -linked

provider-tools: ## Install PostgreSQL and three more Terraform providers into .cache/providers.
	@cmp -s environment-providers.yml "$(provider-tools)/environment.yml" || { \
	  conda=$$(command -v micromamba || command -v mamba || command -v conda) || { \
	    echo "These programs come from conda-forge: install one of micromamba, mamba and conda." >&2; exit 1; }; \
	  echo "==> Installing PostgreSQL and three Terraform providers into .cache/providers"; \
	  rm -rf "$(provider-tools)" && "$$conda" env create --quiet --yes --prefix "$(provider-tools)" --file environment-providers.yml && \
	  cp environment-providers.yml "$(provider-tools)/environment.yml"; }

test-providers: tools provider-tools ## Run the PostgreSQL and Kubernetes providers against real servers, and the tutorial.
	go test -count=1 -timeout=45m -parallel=16 -v ./test/providers -run 'PostgreSQL|Kubernetes|Tutorial' -tools "$(provider-tools)"

test-google: tools provider-tools ## Pack all of the Google provider, and have an API server admit each CRD.
	go test -count=1 -timeout=45m -v ./test/providers -run Google -tools "$(provider-tools)"

bench-run: tools provider-tools ## Time the first terrakind run of the Kubernetes provider, up to a Ready resource.
	go test -count=1 -timeout=30m ./test/providers -run '^$$' -bench FirstReady -benchtime 1x -tools "$(provider-tools)"
