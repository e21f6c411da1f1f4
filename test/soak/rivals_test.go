package soak_test

import (
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/test/harness"
)

// A rival is an object in another namespace that names a resource of the soak's, and asks for another value.
type rival struct {
	target *resource
	// id is the target's, which a harmless rival leaves as it is.
	id      string
	deleted bool
}

// contest deletes a cloud's rival, and adds one for another resource.
func (s *soak) contest(c *cloud, objects cluster) {
	s.dismissRivals(c)
	targets := slices.DeleteFunc(s.live(c), func(r *resource) bool { return r.parent != nil || r.rival != nil || !objects[r.name].ready() })
	if len(targets) == 0 {
		return
	}
	r := targets[s.random.IntN(len(targets))]
	u := r.manifest(c.elsewhere, r.otherValue(s))
	meta.SetExternalName(u, meta.GetExternalName(&objects[r.name].Metadata))
	harness.Check(s.t, c.Kube.Create(s.t.Context(), u))
	r.rival = &rival{target: r, id: objects[r.name].Status.AtProvider.ID}
	s.rivals = append(s.rivals, r.rival)
}

func (s *soak) dismissRivals(c *cloud) {
	for _, one := range s.rivals {
		if one.target.cloud == c && !one.deleted {
			one.deleted = true
			harness.Check(s.t, c.Kube.Delete(s.t.Context(), one.target.stub(c.elsewhere)))
		}
	}
}

// contested reports whether a resource must stay, since its rival would rightly make it again.
func (s *soak) contested(r *resource) bool {
	return r.rival != nil && s.lookAt(r.stub(r.cloud.elsewhere)) != nil
}

// lookAt returns nil for an object that does not exist.
func (s *soak) lookAt(u *unstructured.Unstructured) *object {
	if err := s.clouds[0].Kube.Get(s.t.Context(), client.ObjectKeyFromObject(u), u); err != nil {
		harness.Check(s.t, client.IgnoreNotFound(err))
		return nil
	}
	return s.decode(u)
}

// compareRivals returns the objects of those that are left.
func (s *soak) compareRivals(objects cluster, found findings) (left []*object) {
	for _, one := range s.rivals {
		r := one.target
		o := s.lookAt(r.stub(r.cloud.elsewhere))
		if o != nil {
			left = append(left, o)
		}
		if (o != nil) == one.deleted || (o != nil && o.condition("Synced").Reason != "AlreadyManaged") {
			found.add(secondOwners, "the rival of %s (deleted: %t): %s", r.name, one.deleted, o)
		}
		if owner := objects[r.name]; owner != nil && owner.Status.AtProvider.ID != one.id {
			found.add(secondOwners, "%s was %s, and is %s", r.name, one.id, owner.Status.AtProvider.ID)
		}
	}
	return left
}

// deleteQuickly adds a resource beside one that has no children, and deletes it within a second.
func (s *soak) deleteQuickly(c *cloud) {
	leaves := slices.DeleteFunc(s.live(c), func(r *resource) bool { return r.kind.children != nil })
	sibling := leaves[s.random.IntN(len(leaves))]
	r := s.add(c, sibling.kind, sibling.parent)
	time.Sleep(time.Second >> s.random.IntN(10))
	s.delete(r)
	s.quickDeletes++
}

// inherit returns the annotations that a copy of another resource of the kind would have, without its external name.
func (s *soak) inherit(r *resource) map[string]string {
	originals := slices.DeleteFunc(s.live(r.cloud), func(other *resource) bool { return other == r || other.kind != r.kind })
	if len(originals) == 0 || s.random.IntN(2) == 0 {
		return nil
	}
	annotations := s.lookAt(originals[s.random.IntN(len(originals))].stub(r.cloud.Namespace)).Metadata.Annotations
	if delete(annotations, meta.AnnotationKeyExternalName); len(annotations) > 0 {
		s.copies++
	}
	return annotations
}
