# A team's project, with its people, its rules and a webhook.
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborProject
metadata:
  name: payments
spec:
  forProvider:
    storageQuota: 50
    deploymentSecurity: critical
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborUser
metadata:
  name: payments-lead
spec:
  forProvider:
    fullName: Payments Lead
    email: payments-lead@example.com
    passwordSecretRef: {name: payments-lead-password, key: password, generate: true}
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborProjectMemberUser
metadata:
  name: payments-lead
spec:
  forProvider:
    projectIdRef: {name: payments}
    userNameRef: {name: payments-lead}
    role: maintainer
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborGroup
metadata:
  name: payments-developers
spec:
  forProvider:
    groupType: 3 # OIDC
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborProjectMemberGroup
metadata:
  name: payments-developers
spec:
  forProvider:
    projectIdRef: {name: payments}
    groupNameRef: {name: payments-developers}
    type: oidc
    role: developer
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborLabel
metadata:
  name: approved
spec:
  forProvider:
    projectIdRef: {name: payments}
    color: "#00AB9A"
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborImmutableTagRule
metadata:
  name: payments-releases
spec:
  forProvider:
    projectIdRef: {name: payments}
    tagMatching: v*
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborRetentionPolicy
metadata:
  name: payments
spec:
  forProvider:
    scopeRef: {name: payments}
    schedule: 15 4 * * *
    rule:
      - mostRecentlyPushed: 20
      - alwaysRetain: true
        tagMatching: v*
        untaggedArtifacts: false
---
apiVersion: v1
kind: Secret
metadata:
  name: deployer
stringData:
  header: Bearer replace-me
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborProjectWebhook
metadata:
  name: deployer
spec:
  forProvider:
    projectIdRef: {name: payments}
    notifyType: http
    address: https://deployer.example.com/harbor
    authHeaderSecretRef: {name: deployer, key: header}
    payloadFormat: CloudEvents
    eventsTypes: [PUSH_ARTIFACT, SCANNING_COMPLETED]
