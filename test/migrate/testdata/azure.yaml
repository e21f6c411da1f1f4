# The hand-written provider's kinds.
apiVersion: azure.crossplane.io/v1alpha3
kind: ResourceGroup
metadata: {name: hub}
spec: {location: West Europe}
---
apiVersion: network.azure.crossplane.io/v1alpha3
kind: VirtualNetwork
metadata: {name: hub}
spec:
  resourceGroupNameRef: {name: hub}
  location: West Europe
  properties:
    addressSpace: {addressPrefixes: [10.9.0.0/16]}
    enableVmProtection: false
---
apiVersion: network.azure.crossplane.io/v1alpha3
kind: Subnet
metadata: {name: pods}
spec:
  resourceGroupNameRef: {name: hub}
  virtualNetworkNameRef: {name: hub}
  properties: {addressPrefix: 10.9.1.0/24}
---
apiVersion: compute.azure.crossplane.io/v1alpha3
kind: AKSCluster
metadata: {name: hub}
spec:
  resourceGroupNameRef: {name: hub}
  location: West Europe
  nodeVMSize: Standard_D2s_v5
  vnetSubnetIDRef: {name: pods}
  dnsNamePrefix: hub
  writeConnectionSecretToRef: {namespace: crossplane-system, name: hub-cluster}
