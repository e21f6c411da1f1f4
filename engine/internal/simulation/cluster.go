package simulation

import (
	"maps"
	"slices"
	"time"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

// A cluster is what the API server stores.
type cluster struct {
	// objects includes those that are gone.
	objects []*object
	claims  map[string]claim
	// nextWrite is how the next write of a replica fails.
	nextWrite fault
}

// A spec is what a user asks for.
type spec struct {
	// A change of name or zone needs a new resource. With no name, the external name or the object's is used.
	name       string
	zone, size int
	protected  setting
	config     providerConfig
	// waiting is set while a reference has no target.
	waiting bool
}

type setting int

const (
	unset setting = iota
	on
	off
)

type providerConfig struct{ name, account string }

var configs = []providerConfig{{"default", "111"}, {"second", "111"}, {"elsewhere", "222"}}

// A version of an object. Its annotations are replaced, never changed.
type version struct {
	number int
	spec
	annotations                                 map[string]string
	policy                                      lifecycle.Policy
	paused, deleting, finalizer, otherFinalizer bool
	status                                      status
	// invitation is the last external name that a user gave.
	invitation string
}

type status struct {
	ready, synced lifecycle.Condition
	progress      lifecycle.Progress
}

func (v *version) annotate(changes map[string]string) {
	all := make(map[string]string, len(v.annotations)+len(changes))
	maps.Copy(all, v.annotations)
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_, text string) bool { return text == "" })
	v.annotations = all
}

// A manifest is what an object has in common with those that are restored from it.
type manifest struct {
	namespace, objectName, fullName string
	// given has the annotations that its author wrote, to which a GitOps tool resets it.
	given map[string]string
	// password is in the Secret that the spec names, and mislaid in one that has yet to be restored.
	password, mislaid int
	connection        connectionSecret
	// announced is set once the engine has annotated a create as pending, which a copy only seems to be.
	announced bool
}

// A connectionSecret is absent if it is about no resource. A key with the value 0 is absent too.
type connectionSecret struct {
	about                string
	controller           *object
	key, password, token int
}

// An object is a managed resource with one UID.
type object struct {
	*manifest
	version
	gone bool
	// record is its state Secret, which is absent if recordVersion is 0.
	record        lifecycle.Record
	recordVersion int
	witness
}

type claim struct {
	holder *object
	taken  instant
}

// edited follows each write of an object, and tells the watches.
func (w *world) edited(o *object) {
	w.changes++
	o.number++
	if o.deleting && !o.finalizer && !o.otherFinalizer {
		w.remove(o)
	}
}

func (w *world) remove(o *object) {
	w.logf("%s is gone", o.fullName)
	o.gone = true
	if o.connection.controller == o {
		o.connection = connectionSecret{}
	}
	w.noteGone(o)
}

// edit is a write by anyone but the engine.
func (w *world) edit(o *object, change func()) {
	change()
	if w.trace != nil {
		w.logf("      %s: %+v %+v deleting=%t paused=%t %v", o.fullName, o.spec, o.policy, o.deleting, o.paused, o.annotations)
	}
	w.edited(o)
	w.wake(o)
}

func (w *world) add(m *manifest, v version) *object {
	o := &object{manifest: m}
	o.invited = v.annotations[lifecycle.ExternalNameAnnotation]
	w.objects = append(w.objects, o)
	w.edit(o, func() {
		o.version = version{spec: v.spec, annotations: v.annotations, policy: v.policy, invitation: o.invited}
	})
	return o
}

func (w *world) live() []*object {
	return slices.DeleteFunc(slices.Clone(w.objects), func(o *object) bool { return o.gone })
}

// ownerOf follows state.Claims: a claim lapses if its holder is gone, or does not list it and only observes or has had a minute to.
func (w *world) ownerOf(key string, asking *object) *lifecycle.Owner {
	c := w.claims[key]
	h := c.holder
	if h == nil || h == asking || h.gone {
		return nil
	}
	listed := slices.Contains(h.record.Claims, key)
	if !listed && (!h.policy.Manages() || (h.recordVersion != 0 && w.now-c.taken >= time.Minute)) {
		return nil
	}
	owner := &lifecycle.Owner{HasResource: listed && h.record.Exists(), Fingerprint: h.record.Fingerprint}
	if h.namespace == asking.namespace {
		owner.Name = h.objectName
	}
	return owner
}
