# RDS's own endpoint ends in the port, so the application gets its address instead.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: postgresql-aws
  labels:
    provider: aws
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: PostgreSQLInstance
  mode: Pipeline
  pipeline:
    - step: patch-and-transform
      functionRef:
        name: crossplane-contrib-function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: database
            base:
              apiVersion: rds.aws.terrakind.io/v1beta1
              kind: RDSInstance
              spec:
                forProvider:
                  region: us-west-2
                  engine: postgres
                  engineVersion: "17"
                  instanceClass: db.t4g.micro
                  username: app
                  passwordSecretRef: {key: password, generate: true}
                  applyImmediately: true
                  backupRetentionPeriod: 7
                  deleteAutomatedBackups: false
            patches:
              # The UID keeps the snapshot apart from that of an earlier composite of the same name.
              - fromFieldPath: metadata.uid
                toFieldPath: spec.forProvider.finalSnapshotIdentifier
                transforms:
                  - {type: string, string: {type: Format, fmt: "final-%s"}}
              - {fromFieldPath: spec.storageGB, toFieldPath: spec.forProvider.allocatedStorage}
              - fromFieldPath: metadata.name
                toFieldPath: spec.forProvider.passwordSecretRef.name
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s-password"}}
              - fromFieldPath: metadata.name
                toFieldPath: spec.writeConnectionSecretToRef.name
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s-server"}}
            connectionDetails:
              - {name: endpoint, type: FromConnectionSecretKey, fromConnectionSecretKey: address}
              - {name: port, type: FromConnectionSecretKey, fromConnectionSecretKey: port}
              - {name: username, type: FromConnectionSecretKey, fromConnectionSecretKey: username}
              - {name: password, type: FromConnectionSecretKey, fromConnectionSecretKey: password}
