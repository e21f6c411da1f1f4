apiVersion: ec2.aws.terrakind.io/v1beta1
kind: VPC
metadata:
  name: quickstart
spec:
  forProvider:
    region: us-west-2
    cidrBlock: 10.0.0.0/16
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: SecurityGroup
metadata:
  name: quickstart
  labels:
    app: quickstart
spec:
  forProvider:
    region: us-west-2
    vpcIdRef:
      name: quickstart
---
apiVersion: rds.aws.terrakind.io/v1beta1
kind: RDSInstance
metadata:
  name: quickstart
spec:
  forProvider:
    region: us-west-2
    engine: postgres
    instanceClass: db.t4g.micro
    allocatedStorage: 20
    username: app
    passwordSecretRef:
      name: database-password
      key: password
      generate: true
    backupRetentionPeriod: 7
    deleteAutomatedBackups: false
    # Deleting the database leaves this snapshot. A later database needs another name here.
    finalSnapshotIdentifier: quickstart-final
  writeConnectionSecretToRef:
    name: database
