# Settings of the whole Harbor. It has one of each, so these change the settings that they name, and keep the rest.
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborConfigSystem
metadata:
  name: system
spec:
  forProvider:
    projectCreationRestriction: adminonly
    storagePerProject: 100
    bannerMessage:
      message: Managed through Kubernetes. Changes made here are undone.
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborConfigSecurity
metadata:
  name: allowlist
spec:
  forProvider:
    cveAllowlist: [CVE-2023-45853]
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborGarbageCollection
metadata:
  name: saturdays
spec:
  forProvider:
    schedule: 0 4 * * 6
    deleteUntagged: true
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborPurgeAuditLog
metadata:
  name: pulls
spec:
  forProvider:
    schedule: Daily
    auditRetentionHour: 720
    includeEventTypes: pull_artifact
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborInterrogationServices
metadata:
  name: scans
spec:
  forProvider:
    vulnerabilityScanPolicy: Weekly
    defaultScanner: Trivy
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborPreheatInstance
metadata:
  name: dragonfly
spec:
  forProvider:
    vendor: dragonfly
    endpoint: https://dragonfly.example.com
