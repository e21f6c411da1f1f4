# A role for the service account apps/reports of the cluster in eks.yaml.
# Its trust policy is computed from the cluster's issuer.
apiVersion: iam.aws.terrakind.io/v1beta1
kind: OpenIDConnectProvider
metadata:
  name: platform
spec:
  forProvider:
    urlRef:
      name: platform
    clientIdList: [sts.amazonaws.com]
---
apiVersion: iam.aws.terrakind.io/v1beta1
kind: Role
metadata:
  name: reports
spec:
  forProvider: {}
  values:
    - field: assumeRolePolicy
      from:
        cluster: {apiVersion: eks.aws.terrakind.io/v1beta1, kind: Cluster, name: platform}
        oidc: {apiVersion: iam.aws.terrakind.io/v1beta1, kind: OpenIDConnectProvider, name: platform}
      expression: |
        {
          "Version": "2012-10-17",
          "Statement": [{
            "Effect": "Allow",
            "Principal": {"Federated": oidc.arn},
            "Action": "sts:AssumeRoleWithWebIdentity",
            "Condition": {"StringEquals": {
              cluster.identity[0].oidc[0].issuer.replace("https://", "") + ":sub": "system:serviceaccount:apps:reports",
              cluster.identity[0].oidc[0].issuer.replace("https://", "") + ":aud": "sts.amazonaws.com"
            }}
          }]
        }
---
apiVersion: iam.aws.terrakind.io/v1beta1
kind: Policy
metadata:
  name: read-reports
spec:
  forProvider:
    policy: |
      {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::terrakind-reports/*"}]
      }
---
apiVersion: iam.aws.terrakind.io/v1beta1
kind: RolePolicyAttachment
metadata:
  name: reports
spec:
  forProvider:
    roleRef:
      name: reports
    policyArnRef:
      name: read-reports
