# Azure sells storage in powers of two, so the size is rounded up.
# Azure takes no final snapshot, and drops a deleted server's backups. So the policies
# lack Delete: deleting the composite leaves the server and its group in Azure.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: postgresql-azure
  labels:
    provider: azure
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
          - name: group
            base:
              apiVersion: azure.terrakind.io/v1beta1
              kind: ResourceGroup
              spec:
                managementPolicies: [Observe, Create, Update, LateInitialize]
                forProvider:
                  location: westus2
          - name: database
            base:
              apiVersion: dbforpostgresql.azure.terrakind.io/v1beta1
              kind: FlexibleServer
              spec:
                managementPolicies: [Observe, Create, Update, LateInitialize]
                forProvider:
                  resourceGroupNameSelector:
                    matchControllerRef: true
                  location: westus2
                  version: "16"
                  skuName: B_Standard_B1ms
                  backupRetentionDays: 14
                  administratorLogin: app
                  administratorPasswordSecretRef: {key: password, generate: true}
            patches:
              - fromFieldPath: spec.storageGB
                toFieldPath: spec.forProvider.storageMb
                transforms:
                  - {type: convert, convert: {toType: string}}
                  - type: match
                    match:
                      patterns:
                        - {type: regexp, regexp: '^(2\d|3[0-2])$', result: 32768}
                        - {type: regexp, regexp: '^([3-5]\d|6[0-4])$', result: 65536}
                        - {type: regexp, regexp: '^(\d\d|1[01]\d|12[0-8])$', result: 131072}
                      fallbackValue: 262144
              - fromFieldPath: metadata.name
                toFieldPath: spec.forProvider.administratorPasswordSecretRef.name
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s-password"}}
              - fromFieldPath: metadata.name
                toFieldPath: spec.writeConnectionSecretToRef.name
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s-server"}}
            connectionDetails:
              - {name: endpoint, type: FromConnectionSecretKey, fromConnectionSecretKey: endpoint}
              - {name: port, type: FromConnectionSecretKey, fromConnectionSecretKey: port}
              - {name: username, type: FromConnectionSecretKey, fromConnectionSecretKey: username}
              - {name: password, type: FromConnectionSecretKey, fromConnectionSecretKey: password}
