package soak_test

import (
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/test/harness"
)

// A cluster has the managed resources at one moment, by name.
type cluster map[string]*object

type object struct {
	Metadata metav1.ObjectMeta
	Status   struct {
		AtProvider struct{ ID string }
		Plan       struct{ Hash string }
		Conditions []metav1.Condition
	}
}

func (s *soak) look() cluster {
	all := cluster{}
	for _, c := range s.clouds {
		for _, k := range c.family.withChildren() {
			list := &unstructured.UnstructuredList{}
			list.SetAPIVersion(k.apiVersion(c))
			list.SetKind(k.name)
			harness.Check(s.t, c.Kube.List(s.t.Context(), list, client.InNamespace(c.Namespace)))
			for _, u := range list.Items {
				all[u.GetName()] = s.decode(&u)
			}
		}
	}
	return all
}

// decode also keeps the text, for the search for secrets.
func (s *soak) decode(u *unstructured.Unstructured) *object {
	u.SetManagedFields(nil)
	text, err := u.MarshalJSON()
	harness.Check(s.t, err)
	o := &object{}
	harness.Check(s.t, json.Unmarshal(text, o))
	s.shown[string(text)] = u.GetName()
	return o
}

func (o *object) condition(name string) metav1.Condition {
	if o != nil {
		if found := meta.FindStatusCondition(o.Status.Conditions, name); found != nil {
			return *found
		}
	}
	return metav1.Condition{}
}

func (o *object) ready() bool {
	synced := o.condition("Synced")
	return synced.Status == "True" && synced.ObservedGeneration == o.Metadata.Generation &&
		o.condition("Ready").Status == "True" && o.condition("AsyncOperation").Status != "False"
}

func (o *object) String() string {
	synced := o.condition("Synced")
	return fmt.Sprintf("Ready=%s Synced=%s %s %.400s", o.condition("Ready").Reason, synced.Status, synced.Reason, synced.Message)
}

func (c cluster) ready() int {
	count := 0
	for _, o := range c {
		if o.ready() {
			count++
		}
	}
	return count
}

// unfinished counts the resources on which the providers say that they are still at work.
func (s *soak) unfinished(c cluster) int {
	count := 0
	for _, r := range s.all {
		if o := c[r.name]; o != nil && (r.deleted || !o.ready()) {
			count++
		}
	}
	return count
}
