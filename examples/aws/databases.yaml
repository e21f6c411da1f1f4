# A MySQL and a PostgreSQL database that only the VPC of network.yaml can reach.
# The Secrets mysql and postgres get endpoint, address, port, username and password.
# Deleting a database leaves its backups and a final snapshot. RDS refuses the delete
# while an earlier snapshot has that name: then give finalSnapshotIdentifier another.
apiVersion: rds.aws.terrakind.io/v1beta1
kind: RDSInstance
metadata:
  name: mysql
spec:
  forProvider:
    region: us-west-2
    engine: mysql
    engineVersion: "8.4"
    instanceClass: db.t4g.micro
    allocatedStorage: 20
    username: app
    autoGeneratePassword: true
    passwordSecretRef:
      name: mysql-password
      key: password
    dbSubnetGroupNameRef:
      name: databases
    vpcSecurityGroupIdRefs:
      - name: databases
    applyImmediately: true
    backupRetentionPeriod: 7
    deleteAutomatedBackups: false
    finalSnapshotIdentifier: mysql-final
  writeConnectionSecretToRef:
    name: mysql
---
apiVersion: rds.aws.terrakind.io/v1beta1
kind: RDSInstance
metadata:
  name: postgres
spec:
  forProvider:
    region: us-west-2
    engine: postgres
    engineVersion: "17"
    instanceClass: db.t4g.micro
    allocatedStorage: 20
    username: app
    autoGeneratePassword: true
    passwordSecretRef:
      name: postgres-password
      key: password
    dbSubnetGroupNameRef:
      name: databases
    vpcSecurityGroupIdRefs:
      - name: databases
    applyImmediately: true
    backupRetentionPeriod: 7
    deleteAutomatedBackups: false
    finalSnapshotIdentifier: postgres-final
  writeConnectionSecretToRef:
    name: postgres
---
apiVersion: rds.aws.terrakind.io/v1beta1
kind: SubnetGroup
metadata:
  name: databases
spec:
  forProvider:
    region: us-west-2
    subnetIdSelector:
      matchLabels:
        network: platform
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: SecurityGroup
metadata:
  name: databases
spec:
  forProvider:
    region: us-west-2
    vpcIdRef:
      name: platform
    description: Databases
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: SecurityGroupRule
metadata:
  name: mysql
spec:
  forProvider:
    region: us-west-2
    securityGroupIdRef:
      name: databases
    type: ingress
    protocol: tcp
    fromPort: 3306
    toPort: 3306
    cidrBlocks: [10.0.0.0/16]
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: SecurityGroupRule
metadata:
  name: postgres
spec:
  forProvider:
    region: us-west-2
    securityGroupIdRef:
      name: databases
    type: ingress
    protocol: tcp
    fromPort: 5432
    toPort: 5432
    cidrBlocks: [10.0.0.0/16]
