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
    skipCertVerify: false
    payloadFormat: CloudEvents
    eventsTypes: [PUSH_ARTIFACT, SCANNING_COMPLETED]
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborProject
metadata:
  name: shop
spec:
  forProvider: {}
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborRobotAccount
metadata:
  name: puller
spec:
  forProvider:
    level: project
    permissions:
      - kind: project
        namespaceRef: {name: shop}
        access:
          - {resource: repository, action: pull}
  writeConnectionSecretToRef:
    name: shop-puller
  writePullSecretToRef:
    name: shop-pull-secret
---
apiVersion: v1
kind: Secret
metadata:
  name: ci-secret
stringData:
  secret: Replace-me-1
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborRobotAccount
metadata:
  name: ci
spec:
  forProvider:
    level: system
    duration: 90
    secretSecretRef: {name: ci-secret, key: secret}
    permissions:
      - kind: project
        namespaceRef: {name: shop}
        access:
          - {resource: repository, action: pull}
          - {resource: repository, action: push}
      - kind: project
        namespace: library
        access:
          - {resource: repository, action: pull}
  writeConnectionSecretToRef:
    name: shop-ci
---
apiVersion: v1
kind: Secret
metadata:
  name: docker-hub
stringData:
  token: replace-me
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborRegistry
metadata:
  name: docker-hub
spec:
  forProvider:
    providerName: docker-hub
    endpointUrl: https://hub.docker.com
    accessId: example
    accessSecretSecretRef: {name: docker-hub, key: token}
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborProject
metadata:
  name: mirror
spec:
  forProvider:
    public: true
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborReplication
metadata:
  name: base-images
spec:
  forProvider:
    action: pull
    registryIdRef: {name: docker-hub}
    destNamespaceRef: {name: mirror}
    destNamespaceReplace: 1
    schedule: 30 2 * * *
    filters:
      - name: library/{alpine,debian}
      - tag: "*-rc*"
        decoration: excludes
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborProject
metadata:
  name: hub-cache
spec:
  forProvider:
    public: true
    registryIdRef: {name: docker-hub}
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborRetentionPolicy
metadata:
  name: hub-cache
spec:
  forProvider:
    scopeRef: {name: hub-cache}
    schedule: Daily
    rule:
      - nDaysSinceLastPull: 30
