# The manifests that the docs and examples of release 23c9927 show.
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborProject
metadata:
  name: shop
spec:
  forProvider:
    storageQuota: 50
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborProject
metadata:
  name: shop
spec:
  managementPolicies: [Observe, Create, Delete]
  forProvider:
    public: false
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: SecurityGroupRule
metadata:
  annotations:
    crossplane.io/external-name: sgrule-3479524797
  name: web-https
spec:
  forProvider:
    cidrBlocks:
    - 10.0.0.0/8
    fromPort: 443
    protocol: tcp
    region: eu-west-1
    securityGroupIdRef:
      name: web
    toPort: 443
    type: ingress
  managementPolicies:
  - Observe
---
apiVersion: secretsmanager.aws.terrakind.io/v1beta1
kind: SecretVersion
metadata:
  annotations:
    crossplane.io/external-name: arn:aws:secretsmanager:eu-west-1:100000000003:secret:app-EoKMmq|terraform-20261225202426971500000003
  name: app
spec:
  forProvider:
    region: eu-west-1
    secretIdRef:
      name: app
    secretStringSecretRef:
      key: secretString
      name: app.aws-secretsmanager-secret-version
    versionStages:
    - AWSCURRENT
  managementPolicies:
  - Observe
---
apiVersion: aws.terrakind.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: aws, key: credentials}
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborRegistryLookup
metadata:
  name: hub
spec:
  forProvider:
    name: docker-hub
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborProject
metadata:
  name: cache
spec:
  forProvider:
    registryIdRef: {kind: HarborRegistryLookup, name: hub}
---
apiVersion: rds.aws.terrakind.io/v1beta1
kind: RDSInstance
metadata:
  name: orders
  namespace: shop
spec:
  forProvider:
    region: us-west-2
    engine: postgres
    instanceClass: db.t4g.micro
    username: app
    passwordSecretRef: {name: orders-password, key: password, generate: true}
    vpcSecurityGroupIdSelector:
      matchLabels: {role: database}
  initProvider:
    allocatedStorage: 20
  writeConnectionSecretToRef:
    name: orders
---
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
apiVersion: rds.aws.terrakind.io/v1beta1
kind: RDSInstance
metadata:
  name: mysql
spec:
  forProvider:
    region: us-west-2
    engine: mysql
    engineVersion: "8.4"
    instanceClass: db.t4g.micro
    allocatedStorage: 20
    username: app
    autoGeneratePassword: true
    passwordSecretRef:
      name: mysql-password
      key: password
    dbSubnetGroupNameRef:
      name: databases
    vpcSecurityGroupIdRefs:
      - name: databases
    applyImmediately: true
    skipFinalSnapshot: true
  writeConnectionSecretToRef:
    name: mysql
---
apiVersion: rds.aws.terrakind.io/v1beta1
kind: RDSInstance
metadata:
  name: postgres
spec:
  forProvider:
    region: us-west-2
    engine: postgres
    engineVersion: "17"
    instanceClass: db.t4g.micro
    allocatedStorage: 20
    username: app
    autoGeneratePassword: true
    passwordSecretRef:
      name: postgres-password
      key: password
    dbSubnetGroupNameRef:
      name: databases
    vpcSecurityGroupIdRefs:
      - name: databases
    applyImmediately: true
    skipFinalSnapshot: true
  writeConnectionSecretToRef:
    name: postgres
---
apiVersion: rds.aws.terrakind.io/v1beta1
kind: SubnetGroup
metadata:
  name: databases
spec:
  forProvider:
    region: us-west-2
    subnetIdSelector:
      matchLabels:
        network: platform
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: SecurityGroup
metadata:
  name: databases
spec:
  forProvider:
    region: us-west-2
    vpcIdRef:
      name: platform
    description: Databases
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: SecurityGroupRule
metadata:
  name: mysql
spec:
  forProvider:
    region: us-west-2
    securityGroupIdRef:
      name: databases
    type: ingress
    protocol: tcp
    fromPort: 3306
    toPort: 3306
    cidrBlocks: [10.0.0.0/16]
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: SecurityGroupRule
metadata:
  name: postgres
spec:
  forProvider:
    region: us-west-2
    securityGroupIdRef:
      name: databases
    type: ingress
    protocol: tcp
    fromPort: 5432
    toPort: 5432
    cidrBlocks: [10.0.0.0/16]
---
apiVersion: eks.aws.terrakind.io/v1beta1
kind: Cluster
metadata:
  name: platform
spec:
  forProvider:
    region: us-west-2
    roleArnRef:
      name: platform-cluster
    vpcConfig:
      subnetIdRefs:
        - name: platform-a
        - name: platform-b
  writeConnectionSecretToRef:
    name: platform-kubeconfig
---
apiVersion: eks.aws.terrakind.io/v1beta1
kind: NodeGroup
metadata:
  name: workers
spec:
  forProvider:
    region: us-west-2
    clusterNameRef:
      name: platform
    nodeRoleArnRef:
      name: platform-nodes
    subnetIdRefs:
      - name: platform-a
      - name: platform-b
    instanceTypes: [t3.medium]
    scalingConfig:
      minSize: 1
      maxSize: 4
  initProvider:
    scalingConfig:
      desiredSize: 2
---
apiVersion: iam.aws.terrakind.io/v1beta1
kind: Role
metadata:
  name: platform-cluster
spec:
  forProvider:
    assumeRolePolicy: |
      {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Principal": {"Service": "eks.amazonaws.com"}, "Action": "sts:AssumeRole"}]
      }
---
apiVersion: iam.aws.terrakind.io/v1beta1
kind: RolePolicyAttachment
metadata:
  name: platform-cluster
spec:
  forProvider:
    roleRef:
      name: platform-cluster
    policyArn: arn:aws:iam::aws:policy/AmazonEKSClusterPolicy
---
apiVersion: iam.aws.terrakind.io/v1beta1
kind: Role
metadata:
  name: platform-nodes
spec:
  forProvider:
    assumeRolePolicy: |
      {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]
      }
---
apiVersion: iam.aws.terrakind.io/v1beta1
kind: RolePolicyAttachment
metadata:
  name: platform-nodes-worker
spec:
  forProvider:
    roleRef:
      name: platform-nodes
    policyArn: arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy
---
apiVersion: iam.aws.terrakind.io/v1beta1
kind: RolePolicyAttachment
metadata:
  name: platform-nodes-network
spec:
  forProvider:
    roleRef:
      name: platform-nodes
    policyArn: arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy
---
apiVersion: iam.aws.terrakind.io/v1beta1
kind: RolePolicyAttachment
metadata:
  name: platform-nodes-images
spec:
  forProvider:
    roleRef:
      name: platform-nodes
    policyArn: arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryReadOnly
---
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
  forProvider:
    assumeRolePolicy: |
      {
        "Version": "2012-10-17",
        "Statement": [{
          "Effect": "Allow",
          "Principal": {"Federated": "arn:aws:iam::ACCOUNT:oidc-provider/ISSUER"},
          "Action": "sts:AssumeRoleWithWebIdentity",
          "Condition": {"StringEquals": {
            "ISSUER:sub": "system:serviceaccount:apps:reports",
            "ISSUER:aud": "sts.amazonaws.com"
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
---
apiVersion: elbv2.aws.terrakind.io/v1beta1
kind: LB
metadata:
  name: web
spec:
  forProvider:
    region: us-west-2
    loadBalancerType: application
    subnetSelector:
      matchLabels:
        network: platform
    securityGroupRefs:
      - name: web
---
apiVersion: elbv2.aws.terrakind.io/v1beta1
kind: LBTargetGroup
metadata:
  name: web
spec:
  forProvider:
    region: us-west-2
    vpcIdRef:
      name: platform
    targetType: ip
    protocol: HTTP
    port: 8080
    healthCheck:
      path: /healthz
---
apiVersion: elbv2.aws.terrakind.io/v1beta1
kind: LBListener
metadata:
  name: web
spec:
  forProvider:
    region: us-west-2
    loadBalancerArnRef:
      name: web
    protocol: HTTP
    port: 80
    defaultAction:
      - type: forward
        targetGroupArnRef:
          name: web
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: SecurityGroup
metadata:
  name: web
spec:
  forProvider:
    region: us-west-2
    vpcIdRef:
      name: platform
    description: Load balancer
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: SecurityGroupRule
metadata:
  name: web-in
spec:
  forProvider:
    region: us-west-2
    securityGroupIdRef:
      name: web
    type: ingress
    protocol: tcp
    fromPort: 80
    toPort: 80
    cidrBlocks: [0.0.0.0/0]
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: SecurityGroupRule
metadata:
  name: web-out
spec:
  forProvider:
    region: us-west-2
    securityGroupIdRef:
      name: web
    type: egress
    protocol: tcp
    fromPort: 8080
    toPort: 8080
    cidrBlocks: [10.0.0.0/16]
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: VPCLookup
metadata:
  name: platform
spec:
  forProvider:
    region: us-west-2
    tags:
      Name: platform
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: Subnet
metadata:
  name: team
spec:
  forProvider:
    region: us-west-2
    vpcIdRef:
      kind: VPCLookup
      name: platform
    cidrBlock: 10.0.32.0/24
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: AMILookup
metadata:
  name: amazon-linux
spec:
  forProvider:
    region: us-west-2
    mostRecent: true
    owners: ["137112412989"]
    filter:
      - name: name
        values: [al2023-ami-2023.*-x86_64]
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: LaunchTemplate
metadata:
  name: team
spec:
  forProvider:
    region: us-west-2
    imageIdRef:
      kind: AMILookup
      name: amazon-linux
    instanceType: t3.micro
---
apiVersion: sts.aws.terrakind.io/v1beta1
kind: CallerIdentityLookup
metadata:
  name: self
spec:
  forProvider: {}
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: VPC
metadata:
  name: platform
spec:
  forProvider:
    region: us-west-2
    cidrBlock: 10.0.0.0/16
    enableDnsHostnames: true
    tags:
      Name: platform
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: Subnet
metadata:
  name: platform-a
  labels:
    network: platform
spec:
  forProvider:
    region: us-west-2
    vpcIdRef:
      name: platform
    availabilityZone: us-west-2a
    cidrBlock: 10.0.0.0/20
    mapPublicIpOnLaunch: true
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: Subnet
metadata:
  name: platform-b
  labels:
    network: platform
spec:
  forProvider:
    region: us-west-2
    vpcIdRef:
      name: platform
    availabilityZone: us-west-2b
    cidrBlock: 10.0.16.0/20
    mapPublicIpOnLaunch: true
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: InternetGateway
metadata:
  name: platform
spec:
  forProvider:
    region: us-west-2
    vpcIdRef:
      name: platform
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: RouteTable
metadata:
  name: platform
spec:
  forProvider:
    region: us-west-2
    vpcIdRef:
      name: platform
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: Route
metadata:
  name: internet
spec:
  forProvider:
    region: us-west-2
    routeTableIdRef:
      name: platform
    destinationCidrBlock: 0.0.0.0/0
    gatewayIdRef:
      name: platform
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: RouteTableAssociation
metadata:
  name: platform-a
spec:
  forProvider:
    region: us-west-2
    routeTableIdRef:
      name: platform
    subnetIdRef:
      name: platform-a
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: RouteTableAssociation
metadata:
  name: platform-b
spec:
  forProvider:
    region: us-west-2
    routeTableIdRef:
      name: platform
    subnetIdRef:
      name: platform-b
---
apiVersion: aws.terrakind.io/v1beta1
kind: ProviderConfig
metadata:
  name: endpoint
spec:
  credentials:
    source: Secret
    secretRef:
      name: aws
      key: credentials
  endpoint:
    url:
      type: Static
      static: http://localhost:4566
  s3_use_path_style: true
  region: us-west-2
---
apiVersion: aws.terrakind.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: irsa
spec:
  credentials:
    source: IRSA
  region: us-west-2
---
apiVersion: aws.terrakind.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: pod-identity
spec:
  credentials:
    source: PodIdentity
  region: us-west-2
---
apiVersion: aws.terrakind.io/v1beta1
kind: ProviderConfig
metadata:
  name: role-chain
spec:
  credentials:
    source: Secret
    secretRef:
      name: aws
      key: credentials
  assumeRoleChain:
    - roleARN: arn:aws:iam::111122223333:role/hub
    - roleARN: arn:aws:iam::444455556666:role/production
      externalID: platform
      tags:
        - key: team
          value: platform
  region: us-west-2
---
apiVersion: aws.terrakind.io/v1beta1
kind: ProviderConfig
metadata:
  name: secret
spec:
  credentials:
    source: Secret
    secretRef:
      name: aws
      key: credentials
    profile: platform
  region: eu-west-1
  defaultTags:
    owner: platform
  ignoreTags:
    keys: [last-scanned]
    keyPrefixes: [kubernetes.io/]
---
apiVersion: aws.terrakind.io/v1beta1
kind: ProviderConfig
metadata:
  name: web-identity
spec:
  credentials:
    source: WebIdentity
    webIdentity:
      roleARN: arn:aws:iam::111122223333:role/tenant
      roleSessionName: terrakind
      tokenConfig:
        source: Secret
        secretRef:
          name: oidc
          key: token
  region: us-west-2
---
apiVersion: azure.terrakind.io/v1beta1
kind: ResourceGroup
metadata:
  name: batch
spec:
  forProvider:
    location: West US 2
---
apiVersion: containerservice.azure.terrakind.io/v1beta1
kind: AKSCluster
metadata:
  name: batch
spec:
  initProvider:
    defaultNodePool:
      nodeCount: 1
  forProvider:
    resourceGroupNameRef: {name: batch}
    location: westus2
    dnsPrefix: batch
    servicePrincipal:
      clientId: 22222222-2222-2222-2222-222222222222
      clientSecretSecretRef: {name: batch-principal, key: password}
    defaultNodePool:
      name: system
      vmSize: Standard_D2s_v5
      autoScalingEnabled: true
      minCount: 1
      maxCount: 5
---
apiVersion: azure.terrakind.io/v1beta1
kind: ResourceGroup
metadata:
  name: platform
spec:
  forProvider:
    location: West US 2
---
apiVersion: network.azure.terrakind.io/v1beta1
kind: VirtualNetwork
metadata:
  name: platform
spec:
  forProvider:
    resourceGroupNameRef: {name: platform}
    location: westus2
    addressSpace: [10.20.0.0/16]
---
apiVersion: network.azure.terrakind.io/v1beta1
kind: Subnet
metadata:
  name: nodes
spec:
  forProvider:
    resourceGroupNameRef: {name: platform}
    virtualNetworkNameRef: {name: platform}
    addressPrefixes: [10.20.0.0/20]
---
apiVersion: containerservice.azure.terrakind.io/v1beta1
kind: AKSCluster
metadata:
  name: platform
spec:
  forProvider:
    resourceGroupNameRef: {name: platform}
    location: westus2
    dnsPrefix: platform
    kubernetesVersion: "1.33"
    identity:
      type: SystemAssigned
    defaultNodePool:
      name: system
      vmSize: Standard_D2s_v5
      nodeCount: 2
      orchestratorVersion: "1.33"
      vnetSubnetIdRef: {name: nodes}
  writeConnectionSecretToRef:
    name: platform-kubeconfig
---
apiVersion: containerservice.azure.terrakind.io/v1beta1
kind: KubernetesClusterNodePool
metadata:
  name: workers
spec:
  initProvider:
    nodeCount: 2
  forProvider:
    kubernetesClusterIdRef: {name: platform}
    vnetSubnetIdRef: {name: nodes}
    vmSize: Standard_D4s_v5
    orchestratorVersion: "1.33"
    autoScalingEnabled: true
    minCount: 1
    maxCount: 10
---
apiVersion: authorization.azure.terrakind.io/v1beta1
kind: RoleAssignment
metadata:
  name: platform-network
spec:
  forProvider:
    roleDefinitionName: Network Contributor
    principalIdRef: {kind: AKSCluster, name: platform}
    scopeRef: {kind: Subnet, name: nodes}
---
apiVersion: azure.terrakind.io/v1beta1
kind: ResourceGroup
metadata:
  name: network
spec:
  forProvider:
    location: West US 2
---
apiVersion: network.azure.terrakind.io/v1beta1
kind: VirtualNetwork
metadata:
  name: network
spec:
  forProvider:
    resourceGroupNameRef: {name: network}
    location: westus2
    addressSpace: [10.10.0.0/16]
---
apiVersion: network.azure.terrakind.io/v1beta1
kind: Subnet
metadata:
  name: apps
spec:
  forProvider:
    resourceGroupNameRef: {name: network}
    virtualNetworkNameRef: {name: network}
    addressPrefixes: [10.10.0.0/20]
---
apiVersion: azure.terrakind.io/v1beta1
kind: ResourceGroup
metadata:
  name: orders
spec:
  forProvider:
    location: West US 2
---
apiVersion: dbforpostgresql.azure.terrakind.io/v1beta1
kind: FlexibleServer
metadata:
  name: orders-db # Becomes a host name, so it must be unique in all of Azure.
spec:
  forProvider:
    resourceGroupNameRef: {name: orders}
    location: westus2
    version: "16"
    skuName: B_Standard_B1ms
    administratorLogin: orders
    administratorPasswordSecretRef: {name: orders-db-password, key: password, generate: true}
  writeConnectionSecretToRef:
    name: orders-db
---
apiVersion: dbforpostgresql.azure.terrakind.io/v1beta1
kind: FlexibleServerDatabase
metadata:
  name: orders
spec:
  forProvider:
    serverIdRef: {name: orders-db}
---
apiVersion: dbforpostgresql.azure.terrakind.io/v1beta1
kind: FlexibleServerFirewallRule
metadata:
  name: office
spec:
  forProvider:
    serverIdRef: {name: orders-db}
    startIpAddress: 203.0.113.0
    endIpAddress: 203.0.113.255
---
apiVersion: azure.terrakind.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: managed-identity
spec:
  credentials:
    source: UserAssignedManagedIdentity
  subscriptionID: 00000000-0000-0000-0000-000000000001
  clientID: 44444444-4444-4444-4444-444444444444
---
apiVersion: azure.terrakind.io/v1beta1
kind: ProviderConfig
metadata:
  name: service-principal
spec:
  credentials:
    source: Secret
    secretRef: {name: azure, key: credentials}
  subscriptionID: 00000000-0000-0000-0000-000000000001
---
apiVersion: azure.terrakind.io/v1beta1
kind: ProviderConfig
metadata:
  name: sovereign-cloud
spec:
  environment: usgovernment
  credentials:
    source: Secret
    secretRef: {name: azure, key: credentials}
  subscriptionID: 00000000-0000-0000-0000-000000000001
---
apiVersion: azure.terrakind.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: workload-identity
spec:
  credentials:
    source: OIDCTokenFile
  subscriptionID: 00000000-0000-0000-0000-000000000001
  tenantID: 11111111-1111-1111-1111-111111111111
  clientID: 22222222-2222-2222-2222-222222222222
---
apiVersion: azure.terrakind.io/v1beta1
kind: ResourceGroup
metadata:
  name: sessions
spec:
  forProvider:
    location: West US 2
---
apiVersion: cache.azure.terrakind.io/v1beta1
kind: RedisCache
metadata:
  name: sessions-cache # Becomes a host name, so it must be unique in all of Azure.
spec:
  forProvider:
    resourceGroupNameRef: {name: sessions}
    location: westus2
    skuName: Standard
    family: C
    capacity: 1
  writeConnectionSecretToRef:
    name: sessions-cache
---
apiVersion: azure.terrakind.io/v1beta1
kind: ResourceGroup
metadata:
  name: build
spec:
  forProvider:
    location: West US 2
---
apiVersion: network.azure.terrakind.io/v1beta1
kind: VirtualNetwork
metadata:
  name: build
spec:
  forProvider:
    resourceGroupNameRef: {name: build}
    location: westus2
    addressSpace: [10.30.0.0/16]
---
apiVersion: network.azure.terrakind.io/v1beta1
kind: Subnet
metadata:
  name: machines
spec:
  forProvider:
    resourceGroupNameRef: {name: build}
    virtualNetworkNameRef: {name: build}
    addressPrefixes: [10.30.0.0/20]
---
apiVersion: network.azure.terrakind.io/v1beta1
kind: NetworkInterface
metadata:
  name: builder
spec:
  forProvider:
    resourceGroupNameRef: {name: build}
    location: westus2
    ipConfiguration:
      - name: internal
        subnetIdRef: {name: machines}
        privateIpAddressAllocation: Dynamic
---
apiVersion: compute.azure.terrakind.io/v1beta1
kind: LinuxVirtualMachine
metadata:
  name: builder
spec:
  forProvider:
    resourceGroupNameRef: {name: build}
    location: westus2
    size: Standard_B2s
    networkInterfaceIdsRefs:
      - name: builder
    adminUsername: ops
    adminSshKey:
      - username: ops
        publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKzTySQt2hI9+rzf/Kl3sb/NxIxo7TFJSwKYm4EyEZgW example
    osDisk:
      caching: ReadWrite
      storageAccountType: StandardSSD_LRS
    sourceImageReference:
      publisher: Canonical
      offer: ubuntu-24_04-lts
      sku: server
      version: latest
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborRegistry
metadata:
  name: docker-hub
spec:
  forProvider:
    providerName: docker-hub
    endpointUrl: https://hub.docker.com
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborRegistryLookup
metadata:
  name: upstream
spec:
  forProvider:
    name: upstream
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborProjectLookup
metadata:
  name: library
spec:
  forProvider:
    name: library
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborReplication
metadata:
  name: into-library
spec:
  forProvider:
    action: pull
    registryIdRef: {kind: HarborRegistryLookup, name: upstream}
    destNamespaceRef: {kind: HarborProjectLookup, name: library}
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
    oidcVerifyCert: true
---
apiVersion: harbor.terrakind.io/v1beta1
kind: ProviderConfig
metadata:
  name: password
spec:
  credentials:
    source: Secret
    secretRef: {name: harbor-login, key: credentials}
---
apiVersion: harbor.terrakind.io/v1beta1
kind: ProviderConfig
metadata:
  name: token
spec:
  url: https://harbor.example.com
  caBundleSecretRef: {name: harbor-ca, key: ca.crt}
  credentials:
    secretRef: {name: harbor-token, key: credentials}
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
---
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
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: VPC
metadata:
  name: quickstart
spec:
  forProvider:
    region: us-west-2
    cidrBlock: 10.0.0.0/16
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: SecurityGroup
metadata:
  name: quickstart
  labels:
    app: quickstart
spec:
  forProvider:
    region: us-west-2
    vpcIdRef:
      name: quickstart
---
apiVersion: rds.aws.terrakind.io/v1beta1
kind: RDSInstance
metadata:
  name: quickstart
spec:
  forProvider:
    region: us-west-2
    engine: postgres
    instanceClass: db.t4g.micro
    allocatedStorage: 20
    username: app
    passwordSecretRef:
      name: database-password
      key: password
      generate: true
    skipFinalSnapshot: true
  writeConnectionSecretToRef:
    name: database
---
apiVersion: azure.terrakind.io/v1beta1
kind: ResourceGroup
metadata:
  name: quickstart
spec:
  forProvider:
    location: westus2
---
apiVersion: containerservice.azure.terrakind.io/v1beta1
kind: AKSCluster
metadata:
  name: quickstart
spec:
  forProvider:
    resourceGroupNameRef:
      name: quickstart
    location: westus2
    dnsPrefix: quickstart
    identity:
      type: SystemAssigned
    defaultNodePool:
      name: system
      vmSize: Standard_D2s_v5
      nodeCount: 1
  writeConnectionSecretToRef:
    name: kubeconfig
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborProject
metadata:
  name: quickstart
spec:
  forProvider:
    public: false
    vulnerabilityScanning: true
---
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: SecurityGroupRule
metadata:
  name: allow-outgoing
spec:
  forProvider:
    region: us-west-2
    type: egress
    protocol: "-1"
    fromPort: 0
    toPort: 0
    cidrBlocks: [0.0.0.0/0]
    securityGroupIdSelector:
      matchLabels:
        app: quickstart
