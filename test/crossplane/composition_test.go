//go:build crossplane

package crossplane

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

const compositions = "examples/compositions/"

func (p *platform) testCompositions(t *testing.T) {
	tests := map[string]func(*testing.T){
		"sg-allow-outgoing":    p.testSGAllowOutgoing,
		"postgresql":           p.testPostgreSQL,
		"app-environment":      p.testAppEnvironment,
		"service-account-role": p.testServiceAccountRole,
		"harbor-tenant":        p.testHarborTenant,
	}
	e := newEnv(t)
	p.installConfigurations(t, e, slices.Collect(maps.Keys(tests))...)
	// What the tests need besides what the configurations activate.
	e.Apply(`{apiVersion: apiextensions.crossplane.io/v1alpha1, kind: ManagedResourceActivationPolicy, metadata: {name: tests},
 spec: {activate: [vpcs.ec2.aws.terrakind.io, subnets.ec2.aws.terrakind.io, harborusers.harbor.terrakind.io]}}`)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

// installConfigurations installs packages of examples/compositions, unless they are installed.
func (p *platform) installConfigurations(t *testing.T, e *harness.Env, names ...string) {
	t.Helper()
	function := filepath.Join(t.TempDir(), "function.xpkg")
	p.terrakind(t, "package", p.tool("function"), "--controller", p.tool("function-patch-and-transform"), "--out", function)
	p.terrakind(t, "push", p.registry+"/crossplane-contrib/function-patch-and-transform:v0.11.3", function)

	var configurations harness.Objects
	for _, name := range names {
		p.terrakind(t, "push", p.registry+"/terrakind/configuration-"+name+":v0.1.0", "dist/configuration-"+name+".xpkg")
		configurations = append(configurations, e.Apply(fmt.Sprintf(`{apiVersion: pkg.crossplane.io/v1, kind: Configuration,
 metadata: {name: %[1]s}, spec: {package: "ghcr.io/terrakind/configuration-%[1]s:v0.1.0"}}`, name))...)
	}
	// Crossplane installs the function because the configurations depend on it.
	e.Object("pkg.crossplane.io/v1", "Function", functionName).WaitCondition("Healthy", "True", "")
	for _, configuration := range configurations {
		configuration.WaitCondition("Healthy", "True", "")
	}
}

// apply waits for Crossplane to serve the manifest's kinds, which the harness would otherwise install itself.
func (p *platform) apply(t *testing.T, e *harness.Env, manifest string) harness.Objects {
	t.Helper()
	objects, err := sandbox.Decode([]byte(manifest))
	harness.Check(t, err)
	for _, object := range objects {
		p.awaitKind(e, object.GroupVersionKind().GroupKind())
	}
	return e.Apply(manifest)
}

// composed waits for a composite to have a resource of a kind, and returns it.
func composed(e *harness.Env, composite *harness.Object, kind string) *harness.Object {
	var found *harness.Object
	e.Eventually(fmt.Sprintf("%s to compose a %s", composite, kind), func() error {
		all := allComposed(e, composite)
		i := slices.IndexFunc(all, func(o *harness.Object) bool { return o.GVK.Kind == kind })
		if i < 0 {
			return fmt.Errorf("it has %v", all)
		}
		found = all[i]
		return nil
	})
	return found
}

func allComposed(e *harness.Env, composite *harness.Object) harness.Objects {
	var references []corev1.ObjectReference
	_ = json.Unmarshal([]byte(composite.Field("spec.crossplane.resourceRefs")), &references) // A new composite has none.
	var all harness.Objects
	for _, r := range references {
		all = append(all, e.Object(r.APIVersion, r.Kind, r.Name))
	}
	return all
}

func waitReady(e *harness.Env, composite *harness.Object) *harness.Object {
	composite.WaitCondition("Synced", "True", "")
	allComposed(e, composite).WaitReady()
	return composite.WaitReady()
}

// remove deletes a composite, and waits until what it composed is gone too.
func remove(e *harness.Env, composite *harness.Object) {
	parts := allComposed(e, composite)
	composite.Delete()
	for _, part := range parts {
		part.WaitGone()
	}
}

func want(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want || got == "" {
		t.Errorf("%s is %q, want %q", what, got, want)
	}
}

// awaitOwnable waits until provider-aws may make kinds of EC2 the owners of objects. The
// admission plugin that OpenShift enables learns of a new kind up to 30 s late, and refuses till then.
func (p *platform) awaitOwnable(t *testing.T, e *harness.Env, kinds ...string) {
	t.Helper()
	account, err := p.kube.Login(t.Context(), system, e.Object("pkg.crossplane.io/v1", "Provider", "provider-aws").Field("status.currentRevision"))
	harness.Check(t, err)
	config := rest.CopyConfig(p.kube.Config)
	config.BearerToken = account.Token
	provider, err := client.New(config, client.Options{})
	harness.Check(t, err)
	owned := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: e.Namespace, Name: "owned"}}
	for _, kind := range kinds {
		owned.OwnerReferences = []metav1.OwnerReference{
			{APIVersion: "ec2.aws.terrakind.io/v1beta1", Kind: kind, Name: "owner", UID: "owner", BlockOwnerDeletion: new(true)},
		}
		e.Eventually("admission to know "+kind, func() error { return provider.Create(t.Context(), owned.DeepCopy(), client.DryRunAll) })
	}
}

func (p *platform) testSGAllowOutgoing(t *testing.T) {
	e, cloud := newEnv(t), p.clouds["aws"]
	held := make(chan struct{})
	release := sync.OnceFunc(func() { close(held) })
	defer release()
	cloud.Intercept(func(call sandbox.Call, emulator http.Handler) http.Handler {
		if call.Action == "CreateSecurityGroup" && strings.Contains(string(call.Body), "GroupName=by-") {
			<-held
		}
		return emulator
	})
	p.awaitOwnable(t, e, "SecurityGroup", "SecurityGroupRule")
	composites := p.apply(t, e, e.Read(compositions+"sg-allow-outgoing/examples/groups.yaml"))
	for _, composite := range composites {
		composed(e, composite, "SecurityGroupRule").WaitCondition("Synced", "False", "Waiting")
	}
	if count := cloud.Count("AuthorizeSecurityGroupEgress"); count != 0 {
		t.Errorf("rules that wait called AWS %d times", count)
	}
	release()

	for _, composite := range composites {
		group, rule := composed(e, waitReady(e, composite), "SecurityGroup"), composed(e, composite, "SecurityGroupRule")
		id := group.Field("status.atProvider.id")
		composite.WaitField("status.securityGroupId", id)
		want(t, "the rule's group", rule.Field("status.atProvider.securityGroupId"), id)
		groups := p.describe(t, "ec2", "DescribeSecurityGroups", "Filter.1.Name=group-name&Filter.1.Value.1="+composite.Name)
		if strings.Count(groups, "<groupId>") != 1 || !strings.Contains(groups, id) || !strings.Contains(groups, "0.0.0.0/0") {
			t.Errorf("want one group %s with its rule, got %s", id, groups)
		}
		if warnings := slices.Concat(group.Warnings(), rule.Warnings()); len(warnings) > 0 {
			t.Errorf("%s caused warnings: %q", composite, warnings)
		}
		remove(e, composite)
		if strings.Contains(p.describe(t, "ec2", "DescribeSecurityGroups", ""), id) {
			t.Errorf("%s is left", id)
		}
	}
}

func (p *platform) testPostgreSQL(t *testing.T) {
	for cloud, server := range map[string]struct{ kind, host, storage, size string }{
		"aws":   {"RDSInstance", "address", "allocatedStorage", "20"},
		"azure": {"FlexibleServer", "fqdn", "storageMb", "32768"},
	} {
		t.Run(cloud, func(t *testing.T) {
			t.Parallel()
			e := newEnv(t)
			composite := waitReady(e, p.apply(t, e, e.Read(compositions+"postgresql/examples/"+cloud+".yaml"))[0])
			database := composed(e, composite, server.kind)
			want(t, "the storage", database.Field("status.atProvider."+server.storage), server.size)
			secret := e.Secret("orders-connection", "endpoint", "port", "username", "password")
			want(t, "the endpoint", secret["endpoint"], database.Field("status.atProvider."+server.host))
			want(t, "the port and user", secret["port"]+" "+secret["username"], "5432 app")
			want(t, "the password", secret["password"], e.Secret("orders-password")["password"])
			uid, id := composite.Field("metadata.uid"), database.Field("status.atProvider.id")
			remove(e, composite)
			if cloud == "azure" {
				harness.Check(t, sandbox.Answers(p.clouds[cloud].Client(), p.clouds[cloud].DirectURL+id)(t.Context()))
				return
			}
			p.awaitOnlyPassword(t, e)
			if snapshots := p.describe(t, "rds", "DescribeDBSnapshots", ""); !strings.Contains(snapshots, "final-"+uid) {
				t.Errorf("there is no final snapshot: %s", snapshots)
			}
		})
	}
}

// awaitOnlyPassword waits for the other Secrets to be collected. A generated password stays, as the final snapshot needs it.
func (p *platform) awaitOnlyPassword(t *testing.T, e *harness.Env) {
	t.Helper()
	e.Eventually("only the password's Secret to be left", func() error {
		var secrets corev1.SecretList
		if err := p.kube.List(t.Context(), &secrets, client.InNamespace(e.Namespace)); err != nil {
			return err
		}
		if left := secrets.Items; len(left) != 1 || !strings.HasSuffix(left[0].Name, "-password") {
			return fmt.Errorf("there are %d", len(left))
		}
		return nil
	})
}

// network makes a VPC and two subnets in e's namespace, and fills their ids into a manifest.
func (p *platform) network(t *testing.T, e *harness.Env) (harness.Objects, *strings.Replacer) {
	t.Helper()
	documents := strings.SplitN(e.Read("examples/aws/network.yaml"), "---\n", 4)
	network := p.apply(t, e, strings.Join(documents[:3], "---\n")).WaitReady()
	const id = "status.atProvider.id"
	return network, strings.NewReplacer("VPC_ID", network.Kind("VPC").Field(id),
		"SUBNET_A", network.Named("Subnet", "platform-a").Field(id), "SUBNET_B", network.Named("Subnet", "platform-b").Field(id))
}

func (p *platform) testAppEnvironment(t *testing.T) {
	network, ids := p.network(t, newEnv(t))
	teams := []*harness.Env{newEnv(t), newEnv(t)}
	var composites harness.Objects
	for _, e := range teams {
		composites = append(composites, p.apply(t, e, ids.Replace(e.Read(compositions+"app-environment/examples/shop.yaml")))...)
	}
	names := make([][]string, len(teams))
	for i, e := range teams {
		database := composed(e, composites[i], "RDSInstance").WaitReady()
		var application appsv1.Deployment
		harness.Check(t, p.kube.Get(t.Context(), client.ObjectKey{Namespace: e.Namespace, Name: "shop"}, &application))
		secret := e.Secret(application.Spec.Template.Spec.Containers[0].EnvFrom[0].SecretRef.Name, "address", "username", "password")
		want(t, "the application's database", secret["address"], database.Field("status.atProvider.address"))
		harness.Check(t, markAvailable(t.Context(), p.kube, &application))
		waitReady(e, composites[i])
		e.Secret("shop-kubeconfig", "kubeconfig")
		for _, kind := range []string{"Role", "Cluster", "SubnetGroup", "SecurityGroup", "RDSInstance"} {
			names[i] = append(names[i], composed(e, composites[i], kind).ExternalName())
		}
	}

	remove(teams[0], composites[0])
	p.awaitOnlyPassword(t, teams[0])
	inventory := p.describe(t, "iam", "ListRoles", "") + p.clusters(t) + p.describe(t, "ec2", "DescribeSecurityGroups", "") +
		p.describe(t, "rds", "DescribeDBInstances", "") + p.describe(t, "rds", "DescribeDBSubnetGroups", "")
	for i, gone := range names[0] {
		if kept := names[1][i]; strings.Contains(inventory, gone) || !strings.Contains(inventory, kept) {
			t.Errorf("AWS should have lost %s, and kept the other team's %s", gone, kept)
		}
	}
	network.WaitReady()
}

const issuingCluster = `
apiVersion: eks.aws.terrakind.io/v1beta1
kind: Cluster
metadata: {name: platform}
spec:
  forProvider:
    region: us-west-2
    roleArn: arn:aws:iam::%s:role/platform
    vpcConfig: {subnetIds: [SUBNET_A, SUBNET_B]}
`

func (p *platform) testServiceAccountRole(t *testing.T) {
	owner, e, account := newEnv(t), newEnv(t), p.clouds["aws"].Account
	_, ids := p.network(t, owner)
	cluster := p.apply(t, owner, ids.Replace(fmt.Sprintf(issuingCluster, account)))[0].WaitReady()
	issuer := strings.TrimPrefix(cluster.Field("status.atProvider.identity[0].oidc[0].issuer"), "https://")

	composite := p.apply(t, e, e.Read(compositions+"service-account-role/examples/reports.yaml"))[0]
	serviceAccount := composed(e, composite, "ServiceAccount")
	role := composed(e, waitReady(e, composite), "Role")
	want(t, "the account's role", serviceAccount.Field("metadata.annotations[eks.amazonaws.com/role-arn]"), role.Field("status.atProvider.arn"))
	for _, part := range []string{
		`"arn:aws:iam::` + account + `:oidc-provider/` + issuer + `"`,
		`"` + issuer + `:sub":"system:serviceaccount:` + e.Namespace + `:reports"`,
	} {
		if trust := strings.Join(strings.Fields(role.Field("status.atProvider.assumeRolePolicy")), ""); !strings.Contains(trust, part) {
			t.Errorf("the trust policy lacks %s: %s", part, trust)
		}
	}
	remove(e, composite)
	if !strings.Contains(p.clusters(t), `"platform"`) {
		t.Error("deleting the role took the observed cluster with it")
	}
}

const tenantOwner = `
{apiVersion: v1, kind: Secret, metadata: {name: owner}, stringData: {password: Sandbox12345}}
---
apiVersion: harbor.terrakind.io/v1beta1
kind: HarborUser
metadata: {name: payments-lead}
spec:
  forProvider: {fullName: Payments lead, email: payments@example.org, passwordSecretRef: {name: owner, key: password}}
`

func (p *platform) testHarborTenant(t *testing.T) {
	e := newEnv(t)
	p.apply(t, e, tenantOwner).WaitReady()
	composite := waitReady(e, p.apply(t, e, e.Read(compositions+"harbor-tenant/examples/payments.yaml")).Kind("HarborTenant"))
	want(t, "the robot", e.Secret("payments-robot", "username", "password")["username"], "robot$payments+ci")
	holds := map[string]string{"/projects": `"payments"`, "/replication/policies": `"dest_namespace":"payments"`}
	for path, text := range holds {
		if answer := p.harbor(t, path); !strings.Contains(answer, text) {
			t.Errorf("%s lacks %s: %s", path, text, answer)
		}
	}
	if members := p.harbor(t, "/projects/payments/members"); !strings.Contains(members, "payments-lead") {
		t.Errorf("the owner is no member: %s", members)
	}
	remove(e, composite)
	for path, text := range holds {
		if answer := p.harbor(t, path); strings.Contains(answer, text) {
			t.Errorf("%s still has %s", path, text)
		}
	}
}
