# What moto, or the provider, cannot serve. Each of these kinds still runs, and must stop at this step with this error.
cloudwatch/metricalarm: {step: create, error: smithy-protocol, why: moto does not answer CloudWatch's CBOR protocol}
ec2/transitgatewayroute: {step: plan, error: transitGatewayAttachmentId, why: moto does not return a route's attachment}
ecs/service: {step: adopt, error: taskDefinition, why: 'the provider imports the task definition as family:revision, and plans an update to its ARN'}
eks/accessentry: {step: create, error: DescribeAccessEntry, why: moto has no access entries}
eks/accesspolicyassociation: {step: create, error: ListAssociatedAccessPolicies, why: moto has no access entries}
eks/addon: {step: create, error: DescribeAddon, why: moto has no add-ons}
eks/podidentityassociation: {step: create, error: CreatePodIdentityAssociation, why: moto has no pod identity associations}
elasticache/cluster: {step: delete, error: Ongoing, why: moto leaves a cache cluster in the state deleting for ever}
elasticache/parametergroup: {step: create, error: DescribeCacheParameterGroups, why: moto has no cache parameter groups}
elasticache/replicationgroup: {step: create, error: CacheClusterNotFound, why: moto makes no clusters for a replication group}
elasticache/subnetgroup: {step: delete, error: DeleteCacheSubnetGroup, why: moto cannot delete a cache subnet group}
elasticache/user: {step: adopt, error: noPasswordRequired, why: moto cannot modify a user}
elasticache/usergroup: {step: create, error: DescribeUserGroups, why: moto has no user groups}
kafka/configuration: {step: create, error: CreateConfiguration, why: moto has no configurations of MSK}
kms/replicakey: {step: adopt, error: 'Key "primary"', why: moto reports a primary key as a replica once it has one}
rds/cluster: {step: plan, error: scalingConfiguration, why: moto returns an empty serverless configuration for every cluster}
ssm/maintenancewindowtarget: {step: create, error: empty result, why: moto does not find a target by its ID}
ssm/patchbaseline: {step: create, error: GetPatchBaseline, why: moto cannot read a patch baseline}
