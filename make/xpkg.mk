# docs/packages.md describes these settings.
PROVIDERS ?= aws azure harbor
ARCH ?= amd64
KINDS ?=
PLUGIN_REGISTRY ?=
REPOSITORY ?= ghcr.io/terrakind

configurations := $(notdir $(patsubst %/crossplane.yaml,%,$(wildcard examples/compositions/*/crossplane.yaml)))
sysroot := .tools/x86_64-conda-linux-gnu/sysroot
comma := ,
split = $(subst $(comma), ,$(1))
# The providers that also get a package with every kind. Harbor's one package has them all.
all-kinds = $(filter aws azure,$(call split,$(PROVIDERS)))
packages = $(call split,$(PROVIDERS)) $(if $(KINDS),,$(addsuffix -all,$(all-kinds)))
# $(call xpkg-file,package,architecture)
xpkg-file = dist/provider-$(1)$(if $(filter-out amd64,$(2)),-$(2)).xpkg
# $(call xpkg-kinds,package,provider) has the flags that pack kinds as data, if the package does.
xpkg-kinds = $(if $(filter %-all,$(1)),--provider $(2) --name provider-$(1),$(if $(KINDS),--provider $(2) $(if $(filter all,$(KINDS)),,--kinds '$(KINDS)')))

# $(call xpkg-build,package,architecture,provider)
define xpkg-build
	@echo "==> Building $(call xpkg-file,$(1),$(2))"
	@plugin=$$(bin/terrakind plugin --provider $(3) --platform linux_$(2) --registry '$(PLUGIN_REGISTRY)') && \
	  GOOS=linux GOARCH=$(2) go build -buildvcs=false -ldflags='-s -w' -o dist/linux_$(2)/ ./cmd/provider-$(3) && \
	  bin/terrakind package package/$(3) --controller dist/linux_$(2)/provider-$(3) $(call xpkg-kinds,$(1),$(3)) \
	    --plugin "$$plugin" --sysroot $(sysroot) --out $(call xpkg-file,$(1),$(2))

endef

.PHONY: xpkg configurations push test-crossplane bench-packages

# Only plugins that are not downloaded need .tools.
xpkg: $(if $(PLUGIN_REGISTRY),,$(if $(filter-out harbor,$(PROVIDERS)),tools)) bin/terrakind ## Build the providers' packages into dist/. Those named -all have every kind.
	$(foreach p,$(packages),$(foreach a,$(call split,$(ARCH)),$(call xpkg-build,$(p),$(a),$(p:-all=))))

configurations: bin/terrakind ## Build the packages of examples/compositions into dist/.
	@for name in $(configurations); do \
	  echo "==> Building dist/configuration-$$name.xpkg"; \
	  bin/terrakind package examples/compositions/$$name --out dist/configuration-$$name.xpkg || exit; \
	done

push: xpkg configurations ## Build all packages and publish them as REPOSITORY/<name>:VERSION.
	@$(foreach p,$(packages),bin/terrakind push $(REPOSITORY)/provider-$(p):$(VERSION) \
	  $(foreach a,$(call split,$(ARCH)),$(call xpkg-file,$(p),$(a))) &&) \
	  $(foreach c,$(configurations),bin/terrakind push $(REPOSITORY)/configuration-$(c):$(VERSION) dist/configuration-$(c).xpkg &&) true

ifneq ($(filter push,$(MAKECMDGOALS)),)
ifeq ($(VERSION),)
$(error make push needs a version, such as VERSION=v0.1.0)
endif
endif

test-crossplane: ## Install the packages with real Crossplane and run the compositions. Linux only.
	@$(MAKE) -j1 tools provider-tools build xpkg configurations .tools/crossplane/go.mod
	go test -count=1 -vet=off -timeout=60m -parallel=16 -tags=crossplane -v ./test/crossplane

bench-packages: tools xpkg ## Measure what the packages with every kind cost Crossplane's parser and the controller. Linux only.
	go test -count=1 -timeout=30m ./test/all -run '^$$' -bench Parse -benchtime 1x
	go test -count=1 -timeout=30m ./test/data -run '^$$' -bench InactiveKinds -benchtime 10x

# Crossplane needs a newer Go than we do, and compiles sooner with no inlining or debug information.
# The links lead to its CRDs and roles, and to the function's package.
crossplane-go := GOTOOLCHAIN=auto go -C test/crossplane/tools
.tools/crossplane/go.mod: test/crossplane/tools/go.mod
	@echo "==> Building Crossplane and function-patch-and-transform (about five minutes, once)"
	@version=$$($(crossplane-go) list -m -f '{{.Version}}' github.com/crossplane/crossplane/v2) && \
	  $(crossplane-go) build -buildvcs=false -o "$(CURDIR)/$(@D)/" -gcflags='all=-l -dwarf=false' \
	    -ldflags="-s -w -X github.com/crossplane/crossplane-runtime/v2/pkg/version.version=$$version" tool
	@ln -sfn "$$($(crossplane-go) list -m -f '{{.Dir}}' github.com/crossplane/crossplane/v2)/cluster" $(@D)/cluster
	@ln -sfn "$$($(crossplane-go) list -m -f '{{.Dir}}' github.com/crossplane-contrib/function-patch-and-transform)/package" $(@D)/function
	@cp $< $@
