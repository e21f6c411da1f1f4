package convert

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"go.yaml.in/yaml/v3"
)

// An olderKind is one of Crossplane's hand-written providers. Their fields
// follow each cloud's SDK, not Terraform, so no rule finds ours.
type olderKind struct {
	resource string
	// moves maps their dotted paths to ours, where more than the letter case
	// differs. A field's ref and selector move with it.
	moves map[string]string
	// finish does what a move cannot. It gets forProvider.
	finish func(*resource, *yaml.Node)
}

var (
	olderRole       = olderKind{resource: "aws_iam_role", moves: map[string]string{"assumeRolePolicyDocument": "assumeRolePolicy"}}
	olderPolicy     = olderKind{resource: "aws_iam_policy", moves: map[string]string{"document": "policy"}}
	olderAttachment = olderKind{resource: "aws_iam_role_policy_attachment", moves: map[string]string{"roleName": "role"}}

	olderKinds = map[string]olderKind{
		"aws/iam/Role": olderRole, "aws/iam/Policy": olderPolicy, "aws/iam/RolePolicyAttachment": olderAttachment,
		"aws/identity/IAMRole": olderRole, "aws/identity/IAMPolicy": olderPolicy, "aws/identity/IAMRolePolicyAttachment": olderAttachment,
		"aws/iam/User":               {resource: "aws_iam_user"},
		"aws/ec2/VPC":                {resource: "aws_vpc"},
		"aws/ec2/Subnet":             {resource: "aws_subnet"},
		"aws/ec2/InternetGateway":    {resource: "aws_internet_gateway"},
		"aws/database/DBSubnetGroup": {resource: "aws_db_subnet_group"},
		"aws/database/RDSInstance": {resource: "aws_db_instance", finish: finishDatabase, moves: map[string]string{
			"dbInstanceClass": "instanceClass", "masterUsername": "username", "masterPasswordSecretRef": "passwordSecretRef",
			"skipFinalSnapshotBeforeDeletion": "skipFinalSnapshot", "finalDBSnapshotIdentifier": "finalSnapshotIdentifier",
			"applyModificationsImmediately": "applyImmediately", "caCertificateIdentifier": "caCertIdentifier",
			"dbParameterGroupName": "parameterGroupName", "preferredBackupWindow": "backupWindow", "preferredMaintenanceWindow": "maintenanceWindow",
			"enableCloudwatchLogsExports": "enabledCloudwatchLogsExports", "enableIAMDatabaseAuthentication": "iamDatabaseAuthenticationEnabled",
			"enablePerformanceInsights": "performanceInsightsEnabled",
		}},

		"azure//ResourceGroup": {resource: "azurerm_resource_group"},
		"azure/network/VirtualNetwork": {resource: "azurerm_virtual_network", finish: finishNetwork, moves: map[string]string{
			"properties.addressSpace.addressPrefixes": "addressSpace",
			"properties.enableDdosProtection":         "enableDdosProtection", "properties.enableVmProtection": "enableVmProtection",
		}},
		"azure/network/Subnet": {resource: "azurerm_subnet", finish: finishSubnet, moves: map[string]string{
			"properties.addressPrefix": "addressPrefixes", "properties.serviceEndpoints": "serviceEndpoints",
		}},
		"azure/compute/AKSCluster": {resource: "azurerm_kubernetes_cluster", finish: finishCluster, moves: map[string]string{
			"version": "kubernetesVersion", "dnsNamePrefix": "dnsPrefix", "nodeCount": "defaultNodePool.nodeCount",
			"nodeVMSize": "defaultNodePool.vmSize", "vnetSubnetID": "defaultNodePool.vnetSubnetId",
		}},
	}
)

// clusterAuth is the one kind of the official providers that was written by hand.
var clusterAuth = olderKind{resource: "data.aws_eks_cluster_auth", moves: map[string]string{"clusterName": "name"}, finish: finishClusterAuth}

// older returns a kind with no resource if the fields are Terraform's already.
func (o origin) older() olderKind {
	switch {
	case o.handWritten:
		return olderKinds[o.key()]
	case o.key() == "aws/eks/ClusterAuth":
		return clusterAuth
	}
	return olderKind{}
}

// sharedFields are those of every managed resource's spec. The older Azure kinds have their arguments beside them.
var sharedFields = []string{
	"forProvider", "initProvider", "managementPolicies", "deletionPolicy", "reclaimPolicy",
	"providerRef", "providerConfigRef", "writeConnectionSecretToRef", "publishConnectionDetailsTo",
}

var referenceSuffixes = []string{"", "Ref", "Refs", "Selector"}

// modernise gives a hand-written kind's spec the form of an upjet one.
func (r *resource) modernise() {
	older, arguments := r.from.older(), ensure(r.spec, "forProvider")
	for key := range pairs(r.spec) {
		if !slices.Contains(sharedFields, key.Value) {
			move(r.spec, key.Value, arguments, key.Value)
		}
	}
	for _, from := range slices.Sorted(maps.Keys(older.moves)) {
		for _, suffix := range referenceSuffixes {
			movePath(arguments, strings.Split(from+suffix, "."), strings.Split(older.moves[from]+suffix, "."))
		}
	}
	if tags := get(arguments, "tags"); isList(tags) {
		byKey := mapping()
		for _, tag := range tags.Content {
			set(byKey, text(tag, "key"), scalar(text(tag, "value")))
		}
		replace(tags, byKey)
	}
	if older.finish != nil {
		older.finish(r, arguments)
	}
}

// movePath also removes the blocks that it leaves empty.
func movePath(root *yaml.Node, from, to []string) {
	source, key, name := get(root, from[:len(from)-1]...), from[len(from)-1], to[len(to)-1]
	if get(source, key) == nil {
		return
	}
	if destination := ensure(root, to[:len(to)-1]...); destination == source {
		source.Content[indexOf(source, key)].Value = name
	} else {
		move(source, key, destination, name)
	}
	for end := len(from) - 1; end > 0 && len(get(root, from[:end]...).Content) == 0; end-- {
		remove(get(root, from[:end-1]...), from[end-1])
	}
}

// olderPath returns our path for theirs. Both are below forProvider.
func (r *resource) olderPath(path string) string {
	for from, to := range r.from.older().moves {
		for _, suffix := range referenceSuffixes {
			if rest, ok := strings.CutPrefix(path, from+suffix); ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
				return to + suffix + rest
			}
		}
	}
	return path
}

// finishDatabase asks for a password, which the old provider made unasked.
func finishDatabase(r *resource, arguments *yaml.Node) {
	if get(arguments, "passwordSecretRef") != nil {
		return
	}
	ref := mapping("key", "password")
	// A new password would be sent to a database that is adopted, and lock its users out.
	if get(r.object, "metadata", "annotations", meta.AnnotationKeyExternalName) == nil {
		set(ref, "generate", scalar(true))
	}
	if r.composed {
		r.patches = append(r.patches, formatPatch("metadata.uid", "%s-password", "spec.forProvider.passwordSecretRef.name"))
	} else {
		setAfter(ref, "", "name", scalar(text(r.object, "metadata", "name")+"-password"))
	}
	set(arguments, "passwordSecretRef", ref)
	r.note(arguments, "its password is now in the Secret of passwordSecretRef; for a database that exists, put it there first")
}

func finishClusterAuth(r *resource, arguments *yaml.Node) {
	if !r.from.namespaced || text(r.spec, "providerConfigRef", "kind") != "ProviderConfig" {
		r.note(arguments, "a ClusterProviderConfig serves it only with clusterauth.%s in its allowedLookups", r.kind.Group)
	}
}

func finishNetwork(r *resource, arguments *yaml.Node) {
	for _, key := range []string{"enableDdosProtection", "enableVmProtection"} {
		if value := remove(arguments, key); isTrue(value) {
			r.problem(value, "properties.%s has no equal here; remove it, and set ddosProtectionPlan if the network has one", key)
		} else if value != nil {
			r.note(value, "properties.%s is left out: it is off unless a ddosProtectionPlan is set", key)
		}
	}
}

func finishSubnet(r *resource, arguments *yaml.Node) {
	for _, endpoint := range items(arguments, "serviceEndpoints") {
		if locations := get(endpoint, "locations"); locations != nil {
			r.problem(locations, "a service endpoint takes no locations here; remove them")
		}
		replace(endpoint, scalar(text(endpoint, "service")))
	}
}

// finishCluster writes out what the old provider chose by itself.
func finishCluster(r *resource, arguments *yaml.Node) {
	pool := ensure(arguments, "defaultNodePool")
	setAfter(pool, "", "name", scalar("agentpool"))
	if get(pool, "nodeCount") == nil {
		set(pool, "nodeCount", &yaml.Node{Kind: yaml.ScalarNode, Value: "1"})
	}
	if cmp.Or(get(pool, "vnetSubnetId"), get(pool, "vnetSubnetIdRef"), get(pool, "vnetSubnetIdSelector")) != nil {
		set(arguments, "networkProfile", mapping("networkPlugin", "azure"))
	}
	if off := remove(arguments, "disableRBAC"); off != nil {
		set(arguments, "roleBasedAccessControlEnabled", scalar(!isTrue(off)))
	}
	set(arguments, "identity", mapping("type", "SystemAssigned"))
	r.note(arguments, "the cluster gets a managed identity, where the old provider made it a service principal")
}
