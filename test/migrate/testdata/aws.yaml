# The hand-written provider's kinds, then provider-jet-aws's, then the official provider's.
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Role
metadata: {name: ledger}
spec:
  deletionPolicy: Orphan
  forProvider:
    assumeRolePolicyDocument: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "eks.amazonaws.com"}}]}'
    tags: [{key: team, value: books}]
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Policy
metadata: {name: ledger}
spec:
  forProvider:
    name: ledger-queues
    document: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sqs:SendMessage", "Resource": "*"}]}'
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: RolePolicyAttachment
metadata: {name: ledger}
spec:
  forProvider: {roleNameRef: {name: ledger}, policyArnRef: {name: ledger}}
---
apiVersion: ec2.aws.crossplane.io/v1beta1
kind: VPC
metadata: {name: ledger}
spec:
  forProvider: {region: eu-west-1, cidrBlock: 10.30.0.0/16, enableDnsHostNames: true}
---
apiVersion: ec2.aws.crossplane.io/v1beta1
kind: Subnet
metadata: {name: ledger-a, labels: {app: ledger}}
spec:
  forProvider: {region: eu-west-1, availabilityZone: eu-west-1a, cidrBlock: 10.30.1.0/24, vpcIdRef: {name: ledger}}
---
apiVersion: database.aws.crossplane.io/v1beta1
kind: RDSInstance
metadata: {name: ledger}
spec:
  forProvider: {region: eu-west-1, engine: postgres, dbInstanceClass: db.t3.small, allocatedStorage: 30, masterUsername: books}
  writeConnectionSecretToRef: {namespace: crossplane-system, name: ledger-database}
---
apiVersion: ec2.aws.jet.crossplane.io/v1alpha2
kind: SecurityGroup
metadata: {name: ledger, labels: {app: ledger}}
spec:
  forProvider: {region: eu-west-1, name: ledger, vpcIdRef: {name: ledger}}
---
apiVersion: ec2.aws.jet.crossplane.io/v1alpha2
kind: SecurityGroupRule
metadata: {name: ledger-sql}
spec:
  forProvider:
    {region: eu-west-1, type: ingress, protocol: tcp, fromPort: 5432, toPort: 5432, cidrBlocks: [10.30.0.0/16], securityGroupIdSelector: {matchLabels: {app: ledger}}}
---
apiVersion: eks.aws.upbound.io/v1beta1
kind: Cluster
metadata: {name: ledger}
spec:
  forProvider:
    region: eu-west-1
    roleArnRef: {name: ledger}
    vpcConfig:
      - subnetIdSelector: {matchLabels: {app: ledger}}
---
apiVersion: eks.aws.upbound.io/v1beta1
kind: ClusterAuth
metadata: {name: ledger}
spec:
  forProvider: {region: eu-west-1, clusterNameRef: {name: ledger}, refreshPeriod: 5m}
  writeConnectionSecretToRef: {namespace: crossplane-system, name: ledger-cluster}
