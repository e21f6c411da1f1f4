# A queue that moves a message to another after five failed deliveries.
apiVersion: sqs.aws.terrakind.io/v1beta1
kind: Queue
metadata:
  name: invoices
spec:
  forProvider:
    region: us-west-2
  values:
    - field: redrivePolicy
      from:
        dead: {apiVersion: sqs.aws.terrakind.io/v1beta1, kind: Queue, name: invoices-dead}
      expression: '{"deadLetterTargetArn": dead.arn, "maxReceiveCount": 5}'
---
apiVersion: sqs.aws.terrakind.io/v1beta1
kind: Queue
metadata:
  name: invoices-dead
spec:
  forProvider:
    region: us-west-2
