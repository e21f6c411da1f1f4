# The real servers and providers of `make test-providers` and docs/tutorial.md.
# `make provider-tools` installs them into .cache/providers.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - postgresql=18.6
  - terraform-provider-google=7.33.0
  - terraform-provider-kubernetes=3.1.0
  - terraform-provider-postgresql=1.26.0
