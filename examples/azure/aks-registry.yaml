# An AKS cluster whose nodes may pull from a container registry.
apiVersion: azure.terrakind.io/v1beta1
kind: ResourceGroup
metadata:
  name: shop
spec:
  forProvider:
    location: westus2
---
# A registry's name is unique in all of Azure. Put your own in its place.
apiVersion: containerregistry.azure.terrakind.io/v1beta1
kind: Registry
metadata:
  name: images
spec:
  forProvider:
    name: terrakindshop
    resourceGroupNameRef: {name: shop}
    location: westus2
    sku: Standard
---
apiVersion: containerservice.azure.terrakind.io/v1beta1
kind: AKSCluster
metadata:
  name: shop
spec:
  forProvider:
    resourceGroupNameRef: {name: shop}
    location: westus2
    dnsPrefix: shop
    identity:
      type: SystemAssigned
    defaultNodePool:
      name: system
      vmSize: Standard_D2s_v5
      nodeCount: 2
---
# Nodes pull as the kubelet's identity. A principalIdRef would give the control plane's.
apiVersion: authorization.azure.terrakind.io/v1beta1
kind: RoleAssignment
metadata:
  name: shop-pulls-images
spec:
  forProvider:
    roleDefinitionName: AcrPull
    principalType: ServicePrincipal
  values:
    - field: principalId
      from:
        cluster: {apiVersion: containerservice.azure.terrakind.io/v1beta1, kind: AKSCluster, name: shop}
      expression: cluster.kubeletIdentity.objectId
    - field: scope
      from:
        registry: {apiVersion: containerregistry.azure.terrakind.io/v1beta1, kind: Registry, name: images}
      expression: registry.id
