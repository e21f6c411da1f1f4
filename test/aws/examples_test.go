package aws_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/terrakind/terrakind/test/harness"
)

func TestExamplesBuildAnEnvironmentAndLeaveOnlyBackups(t *testing.T) {
	e, aws := setUp(t)
	empty := inventory(aws)
	// Idle polls of thirty resources would starve the other tests.
	p := e.StartProvider("--poll=20s")

	// The network comes last, so everything has to wait for its references.
	all := e.ApplyFile("examples/aws/databases.yaml", "examples/aws/eks.yaml", "examples/aws/load-balancer.yaml",
		"examples/aws/bucket.yaml", "examples/aws/network.yaml")
	issuer := all.Kind("Cluster").WaitReady().Field("status.atProvider.identity[0].oidc[0].issuer")
	irsa := e.ApplyFile("examples/aws/irsa.yaml")
	all = slices.Concat(all, irsa).WaitReady()

	subnets := []string{id(all.Named("Subnet", "platform-a")), id(all.Named("Subnet", "platform-b"))}
	checkNetwork(aws, all, subnets)
	checkEKS(aws, all, subnets)
	checkDatabases(aws, all, subnets)
	checkLoadBalancer(aws, all, subnets)
	checkServiceAccountRole(aws, all, issuer)
	contains(t, "the bucket's policy", aws.get("s3", "/terrakind-reports?policy"), "OnlyTLS")
	contains(t, "the bucket's tags", aws.get("s3", "/terrakind-reports?tagging"), "analytics")

	kubeconfig := e.Secret("platform-kubeconfig")["kubeconfig"]
	// A database would be sent its generated password again, which takes the plugin 80 s.
	others := slices.DeleteFunc(slices.Clone(all), func(o *harness.Object) bool { return o.GVK.Kind == "RDSInstance" })
	assertNoWritesDuring(t, e, "losing the state", func() { restartWithoutState(t, e, p, others...) })
	if e.Secret("platform-kubeconfig")["kubeconfig"] != kubeconfig {
		t.Error("a token that was still young was replaced")
	}
	checkTokenRenewal(t, e, p, kubeconfig)

	all.Delete()
	equal(t, "what the account holds", inventory(aws), empty)
	equal(t, "the final snapshots", aws.call("rds:DescribeDBSnapshots", "SnapshotType=manual").text("DBSnapshotIdentifier"), "mysql-final", "postgres-final")
}

// checkTokenRenewal backdates the published token to just before its renewal is due, and turns polling off.
func checkTokenRenewal(t *testing.T, e *harness.Env, p *harness.Provider, kubeconfig string) {
	const prefix, layout = "k8s-aws-v1.", "20060102T150405Z"
	signed := regexp.MustCompile(`X-Amz-Date=(\w+)`)
	tokenOf := func(kubeconfig string) (token string, presigned []byte) {
		config, err := clientcmd.RESTConfigFromKubeConfig([]byte(kubeconfig))
		harness.Check(t, err)
		presigned, err = base64.RawURLEncoding.DecodeString(strings.TrimPrefix(config.BearerToken, prefix))
		harness.Check(t, err)
		return config.BearerToken, presigned
	}
	p.Flags = append(p.Flags, "--poll=1h")
	p.Restart()

	now := time.Now().UTC()
	token, presigned := tokenOf(kubeconfig)
	aged := signed.ReplaceAll(presigned, []byte("X-Amz-Date="+now.Add(-7*time.Minute-20*time.Second).Format(layout)))
	e.Object("v1", "Secret", "platform-kubeconfig").
		Patch(fmt.Sprintf("stringData: {kubeconfig: %q}", strings.Replace(kubeconfig, token, prefix+base64.RawURLEncoding.EncodeToString(aged), 1)))
	e.Eventually("a new token", func() error {
		_, presigned := tokenOf(e.Secret("platform-kubeconfig")["kubeconfig"])
		if date := string(signed.FindSubmatch(presigned)[1]); date < now.Format(layout) {
			return fmt.Errorf("it is from %s", date)
		}
		return nil
	})
}

// inventory lists everything of the types that the examples make.
func inventory(aws console) string {
	aws.t.Helper()
	return strings.Join([]string{
		aws.call("ec2:DescribeVpcs").text("vpcId"),
		aws.call("ec2:DescribeSubnets").text("subnetId"),
		aws.call("ec2:DescribeInternetGateways").text("internetGatewayId"),
		aws.call("ec2:DescribeRouteTables").text("routeTableSet/item/routeTableId"),
		aws.call("ec2:DescribeSecurityGroups", "Filter.1.Name=group-name", "Filter.1.Value.1=web", "Filter.1.Value.2=databases").text("groupId"),
		aws.call("rds:DescribeDBInstances").text("DBInstanceIdentifier"),
		aws.call("rds:DescribeDBSubnetGroups").text("DBSubnetGroupName"),
		aws.call("elasticloadbalancing:DescribeLoadBalancers").text("LoadBalancerName"),
		aws.call("elasticloadbalancing:DescribeTargetGroups").text("TargetGroupName"),
		aws.call("iam:ListRoles").text("RoleName"),
		aws.call("iam:ListPolicies", "Scope=Local").text("PolicyName"),
		aws.call("iam:ListOpenIDConnectProviders").text("Arn"),
		aws.get("s3", "/").text("Bucket/Name"),
		string(aws.get("eks", "/clusters")),
	}, "|")
}

func checkNetwork(aws console, all harness.Objects, subnets []string) {
	t, vpc := aws.t, id(all.Kind("VPC"))
	equal(t, "the VPC's subnets", aws.call("ec2:DescribeSubnets", "Filter.1.Name=vpc-id", "Filter.1.Value.1="+vpc).text("subnetId"), subnets...)
	gateway := id(all.Kind("InternetGateway"))
	equal(t, "the gateway's VPC", aws.call("ec2:DescribeInternetGateways", "InternetGatewayId.1="+gateway).text("vpcId"), vpc)
	table := aws.call("ec2:DescribeRouteTables", "RouteTableId.1="+id(all.Kind("RouteTable")))
	equal(t, "the routes' gateways", table.text("routeSet/item/gatewayId"), gateway, "local")
	equal(t, "the route table's subnets", table.text("subnetId"), subnets...)
}

func checkEKS(aws console, all harness.Objects, subnets []string) {
	t := aws.t
	cluster := aws.get("eks", "/clusters/platform")
	contains(t, "the cluster", cluster, append(subnets, arn(all.Named("Role", "platform-cluster")))...)
	contains(t, "the node group", aws.get("eks", "/clusters/platform/node-groups/workers"),
		append(subnets, arn(all.Named("Role", "platform-nodes")), `"desiredSize": 2`, `"maxSize": 4`)...)
	equal(t, "the nodes' policies", aws.call("iam:ListAttachedRolePolicies", "RoleName=platform-nodes").text("PolicyName"),
		"AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly")

	connection := aws.env.Secret("platform-kubeconfig", "endpoint", "clusterCA", "kubeconfig")
	config, err := clientcmd.RESTConfigFromKubeConfig([]byte(connection["kubeconfig"]))
	harness.Check(t, err)
	contains(t, "the cluster", cluster, config.Host, base64.StdEncoding.EncodeToString(config.CAData))
	equal(t, "endpoint", connection["endpoint"], config.Host)
	equal(t, "clusterCA", connection["clusterCA"], string(config.CAData))
	presigned, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(config.BearerToken, "k8s-aws-v1."))
	harness.Check(t, err)
	contains(t, "the token", string(presigned), "Action=GetCallerIdentity", "x-k8s-aws-id", "X-Amz-Credential=sandbox%2F")
}

func checkDatabases(aws console, all harness.Objects, subnets []string) {
	t, group := aws.t, id(all.Named("SecurityGroup", "databases"))
	equal(t, "the open ports", aws.call("ec2:DescribeSecurityGroups", "GroupId.1="+group).text("ipPermissions/item/fromPort"), "3306", "5432")
	sent := map[string]string{}
	for _, call := range aws.env.Cloud.Writes() {
		if form, _ := url.ParseQuery(string(call.Body)); call.Action == "CreateDBInstance" {
			sent[form.Get("Engine")] = form.Get("MasterUserPassword")
		}
	}
	for engine, port := range map[string]string{"mysql": "3306", "postgres": "5432"} {
		seen := aws.call("rds:DescribeDBInstances", "DBInstanceIdentifier="+engine)
		equal(t, engine+"'s engine", seen.text("Engine"), engine)
		equal(t, engine+"'s subnets", seen.text("SubnetIdentifier"), subnets...)
		equal(t, engine+"'s security group", seen.text("VpcSecurityGroupId"), group)
		connection := aws.env.Secret(engine, "endpoint", "password")
		equal(t, engine+"'s endpoint", connection["endpoint"], seen.text("Endpoint/Address")+":"+port)
		equal(t, engine+"'s published password", connection["password"], sent[engine])
		equal(t, engine+"'s generated password", aws.env.Secret(engine + "-password")["password"], sent[engine])
	}
	if sent["mysql"] == sent["postgres"] {
		t.Error("both databases have the same password")
	}
}

func checkLoadBalancer(aws console, all harness.Objects, subnets []string) {
	t := aws.t
	balancer := aws.call("elasticloadbalancing:DescribeLoadBalancers")
	equal(t, "the load balancer's subnets", balancer.text("SubnetId"), subnets...)
	equal(t, "the load balancer's security group", balancer.text("SecurityGroups/member"), id(all.Named("SecurityGroup", "web")))
	listener := aws.call("elasticloadbalancing:DescribeListeners", "LoadBalancerArn="+balancer.text("LoadBalancerArn"))
	equal(t, "the listener's target", listener.text("DefaultActions/member/TargetGroupArn"), arn(all.Kind("LBTargetGroup")))
	equal(t, "the health check", aws.call("elasticloadbalancing:DescribeTargetGroups").text("HealthCheckPath"), "/healthz")
}

func checkServiceAccountRole(aws console, all harness.Objects, issuer string) {
	t, provider := aws.t, arn(all.Kind("OpenIDConnectProvider"))
	equal(t, "the provider's URL", "https://"+aws.call("iam:GetOpenIDConnectProvider", "OpenIDConnectProviderArn="+provider).text("Url"), issuer)
	trust, err := url.QueryUnescape(aws.call("iam:GetRole", "RoleName=reports").text("AssumeRolePolicyDocument"))
	harness.Check(t, err)
	contains(t, "the role's trust policy", trust, provider)
	equal(t, "the role's policies", aws.call("iam:ListAttachedRolePolicies", "RoleName=reports").text("PolicyArn"), arn(all.Kind("Policy")))
}
