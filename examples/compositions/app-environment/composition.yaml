# The Deployment runs beside the composite, in the cluster that Crossplane runs in. The Secret
# <name>-kubeconfig reaches the EKS cluster; examples/aws/eks.yaml shows how to give it nodes.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: app-environment
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: AppEnvironment
  mode: Pipeline
  pipeline:
    - step: patch-and-transform
      functionRef:
        name: crossplane-contrib-function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: cluster-role
            base:
              apiVersion: iam.aws.terrakind.io/v1beta1
              kind: Role
              spec:
                forProvider:
                  assumeRolePolicy: |
                    {
                      "Version": "2012-10-17",
                      "Statement": [{"Effect": "Allow", "Principal": {"Service": "eks.amazonaws.com"}, "Action": "sts:AssumeRole"}]
                    }
          - name: cluster-policy
            base:
              apiVersion: iam.aws.terrakind.io/v1beta1
              kind: RolePolicyAttachment
              spec:
                forProvider:
                  roleSelector:
                    matchControllerRef: true
                  policyArn: arn:aws:iam::aws:policy/AmazonEKSClusterPolicy
          - name: cluster
            base:
              apiVersion: eks.aws.terrakind.io/v1beta1
              kind: Cluster
              spec:
                forProvider:
                  roleArnSelector:
                    matchControllerRef: true
            patches:
              - {fromFieldPath: spec.network.region, toFieldPath: spec.forProvider.region}
              - {fromFieldPath: spec.network.subnetIds, toFieldPath: spec.forProvider.vpcConfig.subnetIds}
              - fromFieldPath: metadata.name
                toFieldPath: spec.writeConnectionSecretToRef.name
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s-kubeconfig"}}
          - name: database-subnets
            base:
              apiVersion: rds.aws.terrakind.io/v1beta1
              kind: SubnetGroup
            patches:
              - {fromFieldPath: spec.network.region, toFieldPath: spec.forProvider.region}
              - {fromFieldPath: spec.network.subnetIds, toFieldPath: spec.forProvider.subnetIds}
          - name: database-firewall
            base:
              apiVersion: ec2.aws.terrakind.io/v1beta1
              kind: SecurityGroup
            patches:
              - {fromFieldPath: spec.network.region, toFieldPath: spec.forProvider.region}
              - {fromFieldPath: spec.network.vpcId, toFieldPath: spec.forProvider.vpcId}
          - name: database-ingress
            base:
              apiVersion: ec2.aws.terrakind.io/v1beta1
              kind: SecurityGroupRule
              spec:
                forProvider:
                  securityGroupIdSelector:
                    matchControllerRef: true
                  type: ingress
                  protocol: tcp
                  fromPort: 3306
                  toPort: 3306
            patches:
              - {fromFieldPath: spec.network.region, toFieldPath: spec.forProvider.region}
              - fromFieldPath: spec.network.cidr
                toFieldPath: spec.forProvider.cidrBlocks[0]
          - name: database
            base:
              apiVersion: rds.aws.terrakind.io/v1beta1
              kind: RDSInstance
              spec:
                forProvider:
                  engine: mysql
                  engineVersion: "8.4"
                  instanceClass: db.t4g.micro
                  allocatedStorage: 20
                  username: app
                  passwordSecretRef: {key: password, generate: true}
                  dbSubnetGroupNameSelector:
                    matchControllerRef: true
                  vpcSecurityGroupIdSelector:
                    matchControllerRef: true
                  backupRetentionPeriod: 7
                  deleteAutomatedBackups: false
            patches:
              # The UID keeps the snapshot apart from that of an earlier composite of the same name.
              - fromFieldPath: metadata.uid
                toFieldPath: spec.forProvider.finalSnapshotIdentifier
                transforms:
                  - {type: string, string: {type: Format, fmt: "final-%s"}}
              - {fromFieldPath: spec.network.region, toFieldPath: spec.forProvider.region}
              - fromFieldPath: metadata.name
                toFieldPath: spec.forProvider.passwordSecretRef.name
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s-password"}}
              - fromFieldPath: metadata.name
                toFieldPath: spec.writeConnectionSecretToRef.name
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s-database"}}
          - name: application
            base:
              apiVersion: apps/v1
              kind: Deployment
              spec:
                template:
                  spec:
                    containers:
                      - name: application
                        envFrom:
                          - prefix: DATABASE_
            patches:
              - {fromFieldPath: metadata.name, toFieldPath: metadata.name}
              - {fromFieldPath: metadata.name, toFieldPath: spec.selector.matchLabels.app}
              - {fromFieldPath: metadata.name, toFieldPath: spec.template.metadata.labels.app}
              - fromFieldPath: spec.image
                toFieldPath: spec.template.spec.containers[0].image
              - fromFieldPath: metadata.name
                toFieldPath: spec.template.spec.containers[0].envFrom[0].secretRef.name
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s-database"}}
            readinessChecks:
              - type: MatchCondition
                matchCondition: {type: Available, status: "True"}
