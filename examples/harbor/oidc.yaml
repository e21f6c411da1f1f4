# Single sign-on. Harbor accepts a change of mode only while it has no users but admin.
apiVersion: v1
kind: Secret
metadata:
  name: harbor-oidc
stringData:
  clientSecret: replace-me
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborConfigAuth
metadata:
  name: oidc
spec:
  forProvider:
    authMode: oidc_auth
    oidcName: sso
    oidcEndpoint: https://sso.example.com
    oidcClientId: harbor
    oidcClientSecretSecretRef: {name: harbor-oidc, key: clientSecret}
    oidcScope: openid,email,groups
    oidcGroupsClaim: groups
    oidcAutoOnboard: true
