package soak_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/test/harness"
)

// A resource is what the soak has asked for. Its name is never used again, and is also in the cloud.
type resource struct {
	cloud    *cloud
	kind     *kind
	parent   *resource
	children []*resource
	// rival is set once another namespace has contested it.
	rival *rival

	name, value, secret string
	number              int
	deleted             bool
}

// live returns the resources that should exist, in one cloud or in all.
func (s *soak) live(c *cloud) []*resource {
	return slices.DeleteFunc(slices.Clone(s.all), func(r *resource) bool { return r.deleted || (c != nil && r.cloud != c) })
}

// change edits a resource, or deletes it and adds another of its kind.
func (s *soak) change(c *cloud) {
	live := s.live(c)
	r := live[s.random.IntN(len(live))]
	if s.random.IntN(3) > 0 || s.contested(r) {
		s.edits++
		s.write(r)
		return
	}
	s.delete(r)
	s.add(c, r.kind, r.parent)
}

func (s *soak) add(c *cloud, k *kind, parent *resource) *resource {
	r := &resource{cloud: c, kind: k, parent: parent, name: fmt.Sprintf("%s-%d", strings.ToLower(k.name), len(s.all))}
	if s.all = append(s.all, r); parent != nil {
		parent.children = append(parent.children, r)
		r.number = len(parent.children)
	}
	s.write(r)
	for _, child := range k.children {
		s.add(c, child, r)
	}
	return r
}

func (r *resource) otherValue(s *soak) string {
	if others := slices.DeleteFunc(slices.Clone(r.kind.values), func(v string) bool { return v == r.value }); len(others) > 0 {
		return others[s.random.IntN(len(others))]
	}
	return fmt.Sprintf("v%x", s.random.Uint32())
}

// write gives a resource a new value and a new secret.
func (s *soak) write(r *resource) {
	first := r.value == ""
	r.value = r.otherValue(s)
	if r.kind.secret {
		r.secret = fmt.Sprintf("Secret1%016x", s.random.Uint64())
		s.secrets = append(s.secrets, r.secret)
		r.cloud.SetSecret(r.name, map[string]string{"secret": r.secret})
	}
	u := r.manifest(r.cloud.Namespace, r.value)
	if first {
		u.SetAnnotations(s.inherit(r))
		harness.Check(s.t, r.cloud.Kube.Create(s.t.Context(), u))
	} else {
		harness.Check(s.t, r.cloud.Kube.Put(s.t.Context(), u))
	}
}

func (r *resource) stub(namespace string) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetAPIVersion(r.kind.apiVersion(r.cloud))
	u.SetKind(r.kind.name)
	u.SetNamespace(namespace)
	u.SetName(r.name)
	return u
}

func (r *resource) manifest(namespace, value string) *unstructured.Unstructured {
	words := []string{"NAME", r.name, "VALUE", value, "NUMBER", strconv.Itoa(r.number)}
	if root := r.parent; root != nil {
		for root.parent != nil {
			root = root.parent
		}
		words = append(words, "PARENT", r.parent.name, "ROOT", root.name)
	}
	var spec map[string]any
	text := "{providerConfigRef: {kind: ProviderConfig, name: default}, forProvider: {" + strings.NewReplacer(words...).Replace(r.kind.spec) + "}}"
	if err := yaml.Unmarshal([]byte(text), &spec); err != nil {
		panic(err) // The kinds' table is wrong.
	}
	u := r.stub(namespace)
	u.Object["spec"] = spec
	return u
}

// delete deletes a resource and its children all at once, as kubectl would.
func (s *soak) delete(r *resource) {
	if r.deleted {
		return
	}
	s.deletes++
	r.deleted = true
	harness.Check(s.t, r.cloud.Kube.Delete(s.t.Context(), r.stub(r.cloud.Namespace)))
	for _, child := range r.children {
		s.delete(child)
	}
}

// deleteEverything takes the rivals first, since one would make its target again.
func (s *soak) deleteEverything() {
	for _, c := range s.clouds {
		s.dismissRivals(c)
	}
	for _, r := range s.all {
		r.cloud.Eventually("the rival of "+r.name+" to go", func() error {
			if s.contested(r) {
				return errors.New("it is there")
			}
			return nil
		})
		s.delete(r)
	}
}
