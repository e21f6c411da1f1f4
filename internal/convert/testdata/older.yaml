apiVersion: network.azure.crossplane.io/v1alpha3
kind: VirtualNetwork
metadata: {name: hub}
spec:
  resourceGroupNameRef: {name: hub}
  location: westeurope
  properties:
    addressSpace:
      addressPrefixes: [10.9.0.0/16] # Agreed with the office.
    enableDdosProtection: false
  providerRef: {name: main}
---
apiVersion: network.azure.crossplane.io/v1alpha3
kind: Subnet
metadata: {name: pods}
spec:
  virtualNetworkNameRef: {name: hub}
  properties:
    addressPrefix: 10.9.1.0/24
    serviceEndpoints: [{service: Microsoft.Sql}]
---
apiVersion: compute.azure.crossplane.io/v1alpha3
kind: AKSCluster
metadata: {name: hub}
spec:
  nodeVMSize: Standard_B2s
  vnetSubnetIDRef: {name: pods}
  dnsNamePrefix: hub
  disableRBAC: false
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: RolePolicyAttachment
metadata: {name: audit}
spec:
  forProvider:
    roleNameSelector: {matchLabels: {job: audit}}
    policyArn: arn:aws:iam::aws:policy/SecurityAudit
---
apiVersion: database.aws.crossplane.io/v1beta1
kind: RDSInstance
metadata: {name: ledger}
spec:
  forProvider:
    dbInstanceClass: db.t3.small
    masterUsername: ledger
    multiAZ: true
    vpcSecurityGroupIDRefs: [{name: ledger}]
    tags: [{key: team, value: books}]
---
apiVersion: rds.aws.jet.crossplane.io/v1alpha1
kind: DBSubnetGroup
metadata: {name: ledger}
spec:
  forProvider: {region: eu-west-1, subnetIds: [subnet-1]}
