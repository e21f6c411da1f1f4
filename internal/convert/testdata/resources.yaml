# The shop's network.
apiVersion: eks.aws.upbound.io/v1beta1
kind: Cluster
metadata:
  name: shop # Not the old one.
spec:
  # Keep it when the object goes.
  deletionPolicy: Orphan

  forProvider:
    region: us-west-2
    version: 1.30
    roleArnRef:
      name: cluster
    # One block.
    vpcConfig:
    - endpointPublicAccess: "false"
      # Two zones.
      subnetIdsRefs:
      - name: a
      - name: b
    tags: &tags {team: shop, audited: no}
  initProvider:
    tags:
      <<: *tags
      team: first
  providerConfigRef:
    name: prod
  writeConnectionSecretToRef:
    name: shop
    namespace: crossplane-system
--- # Left alone, with its odd spacing.
apiVersion:   v1
kind:         ConfigMap
metadata: {name: other}
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  name: orders
  namespace: own
  annotations: {crossplane.io/external-name: db-ABCDEFGHIJKLMNOPQRSTUVWXYZ}
spec:
  forProvider:
    identifier: orders-1
    instanceClass: db.t4g.micro
    allocatedStorage: "20"
    autoGeneratePassword: true
    passwordSecretRef: {name: orders, key: password}
    tagsAll: {}
  providerConfigRef: {kind: ProviderConfig, name: own}
---
apiVersion: elasticache.aws.upbound.io/v1beta2
kind: ReplicationGroup
metadata: {name: cache}
spec:
  deletionPolicy: Orphan
  managementPolicies: [Observe, Delete]
  forProvider:
    autoGenerateAuthToken: true
    authTokenSecretRef: {name: cache, namespace: team, key: token}
---
apiVersion: keyvault.azure.m.upbound.io/v1beta1
kind: Secret
metadata: {name: token}
spec:
  forProvider:
    valueWo: example
    valueWoVersion: 1
---
apiVersion: iam.aws.upbound.io/v1beta1
kind: User
metadata: {name: dev, labels: {access: cluster}}
---
apiVersion: eks.aws.upbound.io/v1beta1
kind: AccessEntry
metadata: {name: dev}
spec:
  deletionPolicy: Delete
  forProvider:
    principalArnSelector:
      matchLabels: {access: cluster}
    userNameRef: {name: dev}
---
apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
metadata: {name: prod}
spec:
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: aws, key: credentials}
---
apiVersion: eks.aws.upbound.io/v1beta1
kind: ClusterAuth
metadata: {name: shop}
spec:
  forProvider:
    region: us-west-2
    clusterNameRef: {name: shop}
    refreshPeriod: 5m
