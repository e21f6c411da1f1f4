# The rule selects the group that belongs to the same composite.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: sg-allow-outgoing-by-selector
  labels:
    wiring: selector
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: SGAllowOutgoing
  mode: Pipeline
  pipeline:
    - step: patch-and-transform
      functionRef:
        name: crossplane-contrib-function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: group
            base:
              apiVersion: ec2.aws.terrakind.io/v1beta1
              kind: SecurityGroup
              spec:
                forProvider:
                  description: Allows all outgoing traffic
            patches:
              - {fromFieldPath: spec.region, toFieldPath: spec.forProvider.region}
              - {fromFieldPath: spec.vpcId, toFieldPath: spec.forProvider.vpcId}
              - fromFieldPath: metadata.name
                toFieldPath: spec.forProvider.name
              - type: ToCompositeFieldPath
                fromFieldPath: status.atProvider.id
                toFieldPath: status.securityGroupId
          - name: egress
            base:
              apiVersion: ec2.aws.terrakind.io/v1beta1
              kind: SecurityGroupRule
              spec:
                forProvider:
                  type: egress
                  protocol: "-1"
                  fromPort: 0
                  toPort: 0
                  cidrBlocks: [0.0.0.0/0]
                  securityGroupIdSelector:
                    matchControllerRef: true
            patches:
              - {fromFieldPath: spec.region, toFieldPath: spec.forProvider.region}
