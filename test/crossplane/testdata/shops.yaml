# A platform on an upjet provider. A claim makes a composite, which composes a second one.
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xshops.example.org}
spec:
  group: example.org
  names: {kind: XShop, plural: xshops}
  claimNames: {kind: Shop, plural: shops}
  defaultCompositionRef: {name: shop}
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {quota: {type: integer}}}
            status: {type: object, properties: {project: {type: string}}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xleads.example.org}
spec:
  group: example.org
  names: {kind: XLead, plural: xleads}
  versions:
    - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: shop}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XShop}
  writeConnectionSecretsToNamespace: crossplane-system
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: {name: crossplane-contrib-function-patch-and-transform}
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        patchSets:
          - name: named
            patches:
              - {fromFieldPath: "metadata.labels[crossplane.io/claim-name]", toFieldPath: spec.forProvider.name}
        resources:
          - name: project
            base: {apiVersion: harbor.crossplane.io/v1beta1, kind: Project}
            patches:
              - {type: PatchSet, patchSetName: named}
              - {fromFieldPath: spec.quota, toFieldPath: spec.forProvider.storageQuota}
              - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.id, toFieldPath: status.project}
          - name: label
            base:
              apiVersion: harbor.crossplane.io/v1beta1
              kind: Label
              spec:
                forProvider: {name: tested, projectIdSelector: {matchControllerRef: true}}
          - name: robot
            base:
              apiVersion: harbor.crossplane.io/v1beta1
              kind: RobotAccount
              spec:
                deletionPolicy: Orphan
                forProvider: {level: system, permissions: [{kind: project, namespace: library, access: [{resource: repository, action: pull}]}]}
                writeConnectionSecretToRef: {namespace: crossplane-system}
            patches:
              - {type: PatchSet, patchSetName: named}
              - fromFieldPath: metadata.name
                toFieldPath: spec.writeConnectionSecretToRef.name
                transforms: [{type: string, string: {type: Format, fmt: "%s-robot"}}]
            connectionDetails:
              - {name: token, type: FromConnectionSecretKey, fromConnectionSecretKey: attribute.secret}
          - name: lead
            base: {apiVersion: example.org/v1, kind: XLead, spec: {compositionRef: {name: lead}}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: lead}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XLead}
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: {name: crossplane-contrib-function-patch-and-transform}
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: user
            base:
              apiVersion: harbor.crossplane.io/v1beta1
              kind: User
              spec:
                forProvider: {fullName: Lead, passwordSecretRef: {namespace: crossplane-system, name: password, key: password}}
            patches:
              - {fromFieldPath: "metadata.labels[crossplane.io/claim-name]", toFieldPath: spec.forProvider.username}
              - fromFieldPath: metadata.labels[crossplane.io/claim-name]
                toFieldPath: spec.forProvider.email
                transforms: [{type: string, string: {type: Format, fmt: "%s@example.com"}}]
