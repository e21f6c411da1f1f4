# These use fields that have changed since the old plugins.

# Version 6 takes a string for encrypted.
apiVersion: redshift.aws.terrakind.io/v1beta1
kind: Cluster
metadata: {name: warehouse}
spec:
  forProvider:
    region: us-west-2
    clusterIdentifier: warehouse
    nodeType: ra3.xlplus
    masterUsername: owner
    masterPasswordSecretRef: {name: warehouse, key: password}
    encrypted: true
    publiclyAccessible: false
    skipFinalSnapshot: true
---
apiVersion: v1
kind: Secret
metadata: {name: warehouse}
stringData: {password: Warehouse-12345}
---
# An index's hashKey is deprecated.
apiVersion: dynamodb.aws.terrakind.io/v1beta1
kind: Table
metadata: {name: indexed}
spec:
  forProvider:
    region: us-west-2
    billingMode: PAY_PER_REQUEST
    hashKey: id
    attribute: [{name: id, type: S}, {name: customer, type: S}]
    globalSecondaryIndex: [{name: by-customer, hashKey: customer, projectionType: ALL}]
