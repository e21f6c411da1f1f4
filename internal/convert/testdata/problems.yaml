apiVersion: s3.aws.upbound.io/v1beta1
kind: Buckit
metadata: {name: a}
---
apiVersion: eks.aws.upbound.io/v1beta1
kind: Cluster
metadata: {name: b}
spec:
  deletionPolicy: orphan
  publishConnectionDetailsTo: {name: b}
  forProvider:
    versoin: "1.30"
    vpcConfig: [{}, {}]
    roleArnSelector: {mathLabels: {a: b}}
    accessConfig: {authenticationMode: NONE}
    enabledClusterLogTypesSelector: {matchLabels: {a: b}}
---
apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
metadata: {name: c}
spec:
  credentials: {source: Upbound, upbound: {}}
---
apiVersion: cache.aws.crossplane.io/v1beta1
kind: ReplicationGroup
metadata: {name: d}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: e}
spec:
  mode: Pipeline
  pipeline:
    - step: render
      input:
        inline:
          template: |
            apiVersion: s3.aws.upbound.io/v1beta1
    - step: patch
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        resources:
          - name: queue
            base: {apiVersion: sqs.aws.upbound.io/v1beta1, kind: Queue}
            patches:
              - {fromFieldPath: spec.a, toFieldPath: spec.forProvider.delaySecunds}
            connectionDetails:
              - {fromConnectionSecretKey: endpoint}
          - name: cluster
            base: {apiVersion: eks.aws.upbound.io/v1beta1, kind: Cluster}
            patches:
              - {fromFieldPath: spec.b, toFieldPath: spec.forProvider.vpcConfig}
---
apiVersion: protection.crossplane.io/v1beta1
kind: Usage
metadata: {name: f}
spec:
  of: {apiVersion: eks.aws.upbound.io/v1beta1, kind: Cluster}
