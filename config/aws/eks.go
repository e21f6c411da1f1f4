package aws

import (
	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/config"
)

const eksCluster = "{{ .parameters.cluster_name }}"

var eks = []config.Resource{
	{Name: "aws_eks_access_entry", ExternalName: builtFrom(eksCluster + ":{{ .parameters.principal_arn }}")},
	{
		Name:         "aws_eks_access_policy_association",
		ExternalName: builtFrom(eksCluster + "#{{ .parameters.principal_arn }}#{{ .parameters.policy_arn }}"),
		Example:      "{policyArn: 'arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy', accessScope: {type: cluster}}",
	},
	{Name: "aws_eks_addon", ExternalName: templated("addon_name", ":", eksCluster+":{{ .external_name }}"), Example: "addonName: vpc-cni"},
	{
		Name:    "aws_eks_cluster",
		Columns: []config.Column{{Name: "VERSION", Path: "version"}},
		Publish: publishKubeconfig,
		Example: "vpcConfig: {subnetIdRefs: " + twoSubnets + "}",
	},
	{
		Name:       "data.aws_eks_cluster_auth",
		Kind:       "ClusterAuth",
		References: ujconfig.References{"name": {TerraformName: "aws_eks_cluster"}},
		Publish:    publishClusterAuth,
		Example:    "nameRef: {name: example}",
	},
	{
		Name:         "aws_eks_fargate_profile",
		ExternalName: templated("fargate_profile_name", ":", eksCluster+":{{ .external_name }}"),
		Example:      "{subnetIdRefs: [{name: second}], selector: [{namespace: default}]}",
	},
	{
		Name:         "aws_eks_node_group",
		ExternalName: templated("node_group_name", ":", eksCluster+":{{ .external_name }}"),
		Example:      "scalingConfig: {minSize: 1, desiredSize: 1, maxSize: 2}",
	},
	{Name: "aws_eks_pod_identity_association", ExternalName: importedAs(eksCluster + ",{{ .external_name }}"), Example: "namespace: default"},
}
