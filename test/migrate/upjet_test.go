package migrate_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/harness"
	"github.com/terrakind/terrakind/test/migrate/upjet"
)

var (
	peer      = flag.String("peer", "", "the upjet provider's binary; without it the test beside upjet is skipped")
	resources = flag.Int("resources", 200, "how many resources to move")
)

const oldAPI, ourAPI = upjet.OldAPI, upjet.OurAPI

const userSecret = "  writeConnectionSecretToRef: {namespace: crossplane-system, name: NAME-user}\n"

// shop has five resources: one that is referred to, two that refer to it, one
// that is given a password, and one whose secret Harbor shows only once.
const shop = `
# The team's own project.
apiVersion: harbor.crossplane.io/v1beta1
kind: Project
metadata: {name: NAME, labels: {repo: REPO, shop: NAME}}
spec:
  deletionPolicy: Delete
  forProvider: {name: NAME, storageQuota: 5}
---
apiVersion: harbor.crossplane.io/v1beta1
kind: Label
metadata: {name: NAME-by-name, labels: {repo: REPO}}
spec:
  deletionPolicy: Orphan
  forProvider: {name: tested, projectIdRef: {name: NAME}}
---
apiVersion: harbor.crossplane.io/v1beta1
kind: Label
metadata: {name: NAME-by-label, labels: {repo: REPO}}
spec:
  forProvider: {name: signed, projectIdSelector: {matchLabels: {shop: NAME}}}
---
apiVersion: harbor.crossplane.io/v1beta1
kind: User
metadata: {name: NAME, labels: {repo: REPO}}
spec:
  forProvider: {username: NAME, fullName: Lead, email: NAME@example.com, passwordSecretRef: {namespace: crossplane-system, name: password, key: password}}
` + userSecret + `---
apiVersion: harbor.crossplane.io/v1beta1
kind: RobotAccount
metadata: {name: NAME, labels: {repo: REPO}}
spec:
  forProvider: {name: NAME, level: system, permissions: [{kind: project, namespace: library, access: [{resource: repository, action: pull}]}]}
  writeConnectionSecretToRef: {namespace: REPO, name: NAME-robot}
---`

func TestMovingFromUpjet(t *testing.T) {
	if *peer == "" {
		t.Skip("needs an upjet provider: run make test-migrate")
	}
	e := env{harness.Harbor(t, fakeharbor.New()), t, t.TempDir()}
	beside := upjet.Env{Env: e.Env, T: t}
	beside.StartProviders(*peer)
	var manifests strings.Builder
	shops := *resources / 5
	for i := range shops {
		text := shop
		if i%2 == 1 {
			text = strings.Replace(text, userSecret, "", 1) // Nothing then records that Harbor has the password.
		}
		manifests.WriteString(strings.NewReplacer("NAME", fmt.Sprint("shop-", i), "REPO", e.Namespace).Replace(text))
	}
	var prunable []string
	for _, kind := range upjet.Kinds {
		prunable = append(prunable, oldAPI+"/"+kind, ourAPI+"/Harbor"+kind)
	}
	e.commit(manifests.String())
	e.sync(prunable...)
	e.awaitAll(oldAPI, "", 5*shops)
	writes, robot := len(e.Cloud.Writes()), e.Secret("shop-0-robot", "attribute.secret")["attribute.secret"]
	stopWatching := beside.WatchForHarm(5 * shops)

	e.terrakind("convert -f . --write", 1, "it is live in the cluster")
	e.terrakind("migrate label/shop-0-by-name", 1, "refers to the HarborProject shop-0, which is not moving")
	e.terrakind("migrate", 0, fmt.Sprintf("%d to move, 0 moved already, 0 cannot move", 5*shops))
	if len(e.list(ourAPI, "Harbor")) > 0 || e.committed() != manifests.String() {
		t.Fatal("something was written")
	}

	// One shop is killed after every single write, and the rest at random.
	kills := 0
	for beside.MigrateUntilKilled(1, "project/shop-0", "label/shop-0-by-label", "user/shop-0", "user/shop-1", "robotaccount/shop-0") {
		kills++
	}
	random := rand.New(rand.NewPCG(1, 2))
	for beside.MigrateUntilKilled(1 + random.IntN(*resources)) {
		if kills++; kills%3 == 0 {
			e.sync(prunable...)
		}
	}
	t.Logf("moved %d resources through %d kills", 5*shops, kills)

	e.sync(prunable...)
	e.terrakind("convert -f . --write -n other", 1, "it has moved to the namespace "+e.Namespace)
	e.terrakind("convert -f . --write", 0, fmt.Sprintf("%d converted", 5*shops))
	e.sync(prunable...)
	e.awaitAll(oldAPI, "", 0)
	e.awaitAll(ourAPI, "Harbor", 5*shops)
	e.assertWrites(writes)
	stopWatching()
	for i := range shops {
		user, bot := e.secret(e.Namespace, fmt.Sprint("shop-", i-i%2, "-user")), e.secret(e.Namespace, fmt.Sprint("shop-", i, "-robot"))
		if string(user.Data["attribute.password"]) != "Their-password-1" || len(bot.Data["attribute.secret"]) == 0 || metav1.GetControllerOf(bot).Kind != "HarborRobotAccount" {
			t.Errorf("shop %d has the keys %v and %v", i, slices.Collect(maps.Keys(user.Data)), slices.Collect(maps.Keys(bot.Data)))
		}
	}
	var secrets corev1.SecretList
	harness.Check(t, e.Kube.List(t.Context(), &secrets, client.InNamespace(e.Namespace)))
	if slices.ContainsFunc(secrets.Items, func(s corev1.Secret) bool { return strings.HasSuffix(s.Name, "-moving") }) {
		t.Error("a Secret of the move is left over")
	}
	if string(e.secret(e.Namespace, "shop-0-robot").Data["attribute.secret"]) != robot {
		t.Error("the robot's secret has changed")
	}
}

func (e env) list(apiVersion, prefix string) (all []unstructured.Unstructured) {
	for _, kind := range upjet.Kinds {
		list := upjet.ListOf(apiVersion, prefix+kind)
		harness.Check(e.t, e.Kube.List(e.t.Context(), list))
		all = append(all, list.Items...)
	}
	return all
}

// awaitAll waits for exactly that many objects, each Ready and Synced as it is now.
func (e env) awaitAll(apiVersion, prefix string, count int) {
	e.t.Helper()
	e.Eventually("the objects of "+apiVersion, func() error {
		all := e.list(apiVersion, prefix)
		for _, o := range all {
			conditions, _, _ := unstructured.NestedSlice(o.Object, "status", "conditions")
			if fine := slices.DeleteFunc(slices.Clone(conditions), func(item any) bool {
				c := item.(map[string]any)
				// upjet leaves the generation out of a condition that a background operation sets.
				current := apiVersion == oldAPI || c["observedGeneration"] == o.GetGeneration()
				return c["status"] != "True" || c["type"] != "Ready" && (c["type"] != "Synced" || !current)
			}); len(fine) != 2 {
				return fmt.Errorf("%s %s has %v", o.GetKind(), o.GetName(), conditions)
			}
		}
		if len(all) != count {
			return fmt.Errorf("there are %d", len(all))
		}
		return nil
	})
}
