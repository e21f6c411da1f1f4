# A PostgreSQL flexible server with a generated password, a database and a firewall rule.
# Azure takes no final snapshot, and drops a deleted server's backups. So the policies lack Delete:
# deleting these objects leaves the group, the server and the database in Azure. Add it to remove them.
apiVersion: azure.terrakind.io/v1beta1
kind: ResourceGroup
metadata:
  name: orders
spec:
  managementPolicies: [Observe, Create, Update, LateInitialize]
  forProvider:
    location: West US 2
---
apiVersion: dbforpostgresql.azure.terrakind.io/v1beta1
kind: FlexibleServer
metadata:
  name: orders-db # Becomes a host name, so it must be unique in all of Azure.
spec:
  managementPolicies: [Observe, Create, Update, LateInitialize]
  forProvider:
    resourceGroupNameRef: {name: orders}
    location: westus2
    version: "16"
    skuName: B_Standard_B1ms
    backupRetentionDays: 14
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
  managementPolicies: [Observe, Create, Update, LateInitialize]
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
