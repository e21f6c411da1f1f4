apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: cluster
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XCluster}
  writeConnectionSecretsToNamespace: crossplane-system
  patchSets:
    - name: policy
      patches:
        - fromFieldPath: spec.deletionPolicy
    - name: account
      patches:
        - fromFieldPath: spec.region
          toFieldPath: spec.forProvider.region
        - fromFieldPath: spec.providerConfigRef
  # What a claim gets.
  resources:
    - base:
        apiVersion: iam.aws.upbound.io/v1beta1
        kind: Role
      patches:
        - {type: PatchSet, patchSetName: account}
    - name: cluster
      base:
        apiVersion: eks.aws.upbound.io/v1beta1
        kind: Cluster
        spec:
          deletionPolicy: Orphan
          forProvider:
            vpcConfig:
              - endpointPrivateAccess: true
          writeConnectionSecretToRef:
            namespace: crossplane-system
      patches:
        - {type: PatchSet, patchSetName: policy}
        - fromFieldPath: spec.subnets
          toFieldPath: spec.forProvider.vpcConfig[0].subnetIds
          policy:
            mergeOptions: {appendSlice: true}
        - fromFieldPath: metadata.uid
          toFieldPath: spec.writeConnectionSecretToRef.name
          transforms:
            - type: string
              string:
                fmt: "%s-cluster"
        - fromFieldPath: spec.writeConnectionSecretToRef.namespace
        - type: ToCompositeFieldPath
          fromFieldPath: status.atProvider.vpcConfig[0].vpcId
          toFieldPath: status.vpc
        - type: ToCompositeFieldPath
          fromFieldPath: status.atProvider.identity[0].oidc[0].issuer
          toFieldPath: status.issuer
      connectionDetails:
        - fromConnectionSecretKey: kubeconfig
      readinessChecks:
        - {type: NonEmpty, fieldPath: "status.atProvider.vpcConfig[0].vpcId"}
