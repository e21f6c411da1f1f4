apiVersion: meta.pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-azure
  # Crossplane lets the providers of one family read each other's kinds, which spec.values needs.
  labels:
    pkg.crossplane.io/provider-family: provider-family-terrakind
  annotations:
    meta.crossplane.io/source: github.com/terrakind/terrakind
    meta.crossplane.io/description: Manages Azure resources from Kubernetes.
spec:
  capabilities: [safe-start]
  crossplane:
    version: ">=v2.0.0"
