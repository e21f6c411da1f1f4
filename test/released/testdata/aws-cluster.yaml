apiVersion: s3.aws.terrakind.io/v1beta1
kind: Bucket
metadata:
  name: terrakind-reports
spec:
  forProvider:
    region: us-west-2
    tags:
      team: analytics
---
apiVersion: s3.aws.terrakind.io/v1beta1
kind: BucketPolicy
metadata:
  name: terrakind-reports
spec:
  forProvider:
    region: us-west-2
    bucketRef:
      name: terrakind-reports
    policy: |
      {
        "Version": "2012-10-17",
        "Statement": [{
          "Sid": "OnlyTLS",
          "Effect": "Deny",
          "Principal": "*",
          "Action": "s3:*",
          "Resource": ["arn:aws:s3:::terrakind-reports", "arn:aws:s3:::terrakind-reports/*"],
          "Condition": {"Bool": {"aws:SecureTransport": "false"}}
        }]
      }
---
apiVersion: iam.aws.terrakind.io/v1beta1
kind: Role
metadata: {name: reports}
spec:
  forProvider:
    assumeRolePolicy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]}'
---
apiVersion: iam.aws.terrakind.io/v1beta1
kind: Policy
metadata: {name: reports}
spec:
  forProvider:
    policy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}'
---
apiVersion: iam.aws.terrakind.io/v1beta1
kind: RolePolicyAttachment
metadata: {name: reports}
spec:
  forProvider:
    roleRef: {name: reports}
    policyArnRef: {name: reports}
---
apiVersion: sns.aws.terrakind.io/v1beta1
kind: Topic
metadata: {name: reports}
spec:
  forProvider: {region: us-west-2}
---
apiVersion: v1
kind: Secret
metadata: {name: token}
stringData: {value: replace-me}
---
apiVersion: ssm.aws.terrakind.io/v1beta1
kind: Parameter
metadata: {name: token}
spec:
  forProvider:
    region: us-west-2
    type: SecureString
    valueSecretRef: {name: token, key: value}
  writeConnectionSecretToRef: {name: published}
