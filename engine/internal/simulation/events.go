package simulation

import (
	"cmp"
	"maps"
	"strconv"
	"time"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

// A happening is a sort of event. Its weight is how often it is drawn.
type happening struct {
	name   string
	weight int
	do     func(*world)
}

var (
	everything = lifecycle.Policy{Create: true, Update: true, Delete: true}
	orphaning  = lifecycle.Policy{Create: true, Update: true}
	noUpdates  = lifecycle.Policy{Create: true, Delete: true}
	observing  = lifecycle.Policy{}
)

const actualNameAnnotation = "terrakind.io/actual-external-name"

var happenings = []happening{
	{"a replica crashes", 6, (*world).crash},
	{"a second replica starts, or stops", 3, (*world).overlap},
	{"a replica is cut off from the API server", 2, (*world).cutOff},
	{"a replica's watches lag", 3, (*world).lagWatches},
	{"a replica has no room for operations", 1, func(w *world) { w.anyReplica().fullUntil = w.now + 20*time.Second }},
	{"a write to the API server will fail", 4, func(w *world) { w.nextWrite = pick(w.dice, requestLost, answerLost) }},

	{"an apply will fail", 6, (*world).failNextApply},
	{"an apply will be slow", 3, (*world).slowNextApply},
	{"a new resource will be slow to show", 2, (*world).hideNextResource},
	{"reads will fail", 2, func(w *world) { w.failingReads = 1 + w.dice.below(3) }},
	{"reads will be stale", 2, func(w *world) { w.staleReads = 1 + w.dice.below(3) }},
	{"a resource is deleted outside", 2, toResource((*world).deleteOutside)},
	{"a resource drifts", 1, toResource(func(_ *world, r *resource) { r.size, r.working = 5, 5 })},
	{"a resource breaks", 1, toResource(func(w *world, r *resource) { r.failed = r.failed || w.kind.health })},
	{"a resource is protected outside", 1, toResource(func(w *world, r *resource) { r.protected = w.kind.protection })},
	{"a stranger takes a name", 2, toObject((*world).takeName)},

	{"the size is edited", 3, toSpec(func(w *world, o *object) { o.size = pick(w.dice, 1, 2, 2, 3, 3, refusedSize, ignoredSize) })},
	{"the zone is edited", 2, toSpec(func(w *world, o *object) { o.zone = pick(w.dice, 1, 2, 2, renamedZone) })},
	{"the name is edited", 1, toSpec((*world).editName)},
	{"the protection is edited", 1, toSpec(func(w *world, o *object) { o.protected = pick(w.dice, unset, on, off) })},
	{"the ProviderConfig is changed", 1, toSpec((*world).editConfig)},
	{"a reference goes or comes", 1, toSpec(func(_ *world, o *object) { o.waiting = !o.waiting })},
	{"an object is paused or resumed", 1, toSpec(func(_ *world, o *object) { o.paused = !o.paused })},
	{"another finalizer is added or removed", 1, toSpec(func(_ *world, o *object) { o.otherFinalizer = !o.otherFinalizer && !o.deleting })},
	{"the policies are edited", 2, toSpec((*world).editPolicy)},
	{"the approval mode is edited", 1, toSpec((*world).editApproval)},
	{"the external name is edited", 1, toSpec((*world).editExternalName)},
	{"an approval is withdrawn", 1, toSpec(func(_ *world, o *object) { o.give(lifecycle.ApproveAnnotation, "") })},
	{"a tool strips the annotations", 2, toSpec((*world).strip)},
	{"an object is deleted", 3, toSpec(func(_ *world, o *object) { o.deleting = true })},
	{"an object is orphaned", 1, toSpec(func(_ *world, o *object) { o.policy.Delete, o.deleting = false, true })},
	{"an object is copied", 3, (*world).copyObject},
	{"a password is changed", 2, toObject((*world).changePassword)},
	{"a password's Secret goes or comes back", 1, toObject((*world).mislayPassword)},
	{"an object is restored from a backup", 2, toObject((*world).restore)},
	{"a person follows a condition", 4, toObject(func(w *world, o *object) { w.follow(o) })},
}

func toObject(do func(*world, *object)) func(*world) {
	return func(w *world) {
		if live := w.live(); len(live) > 0 {
			do(w, pick(w.dice, live...))
		}
	}
}

func toSpec(do func(*world, *object)) func(*world) {
	return toObject(func(w *world, o *object) { w.edit(o, func() { do(w, o) }) })
}

func toResource(do func(*world, *resource)) func(*world) {
	return func(w *world) {
		if len(w.resources) > 0 {
			if r := w.resources[len(w.resources)-1-w.dice.below(min(2, len(w.resources)))]; !r.deleted {
				do(w, r)
				w.pollSoon()
			}
		}
	}
}

// pollSoon has half of what happens in the cloud be noticed before the next event.
func (w *world) pollSoon() {
	if w.dice.oneIn(2) {
		for _, o := range w.objects {
			w.wake(o)
		}
	}
}

func (w *world) anyReplica() *process {
	if w.replicas[1] != nil && w.dice.oneIn(2) {
		return w.replicas[1]
	}
	return w.replicas[0]
}

func (w *world) crash() {
	p := w.anyReplica()
	w.logf("      %s dies", p.name)
	w.kill(p)
	if p == w.replicas[0] {
		w.start(0)
	} else {
		w.start(1)
	}
}

func (w *world) overlap() {
	if w.replicas[1] == nil {
		w.start(1)
		return
	}
	w.kill(w.replicas[0])
	w.replicas = [2]*process{w.replicas[1]}
}

func (w *world) cutOff() {
	if p := w.anyReplica(); w.now >= p.reconnects {
		w.logf("      %s is cut off", p.name)
		p.cutOff, p.reconnects = w.now, w.now+pick(w.dice, 2*time.Second, 25*time.Second, 2*time.Minute)
	}
}

func (w *world) lagWatches() {
	p := w.anyReplica()
	p.lagsUntil, p.recordsLagUntil = w.now+pick(w.dice, 0, 3*time.Second, 40*time.Second), w.now+pick(w.dice, 0, 3*time.Second, 40*time.Second)
}

func (w *world) failNextApply() {
	w.nextApply = pick(w.dice, throttled, requestLost, answerLost, repeated, cutShort, failsLate, failsStateless)
}

func (w *world) slowNextApply() { w.takes = pick(w.dice, briefWait, 10*time.Second, 100*time.Second) }

func (w *world) hideNextResource() {
	w.lag = pick(w.dice, 3*time.Second, 30*time.Second, 150*time.Second)
}

func (w *world) deleteOutside(r *resource) {
	// Only the resource's own tag leads to its twin.
	for _, other := range w.resources {
		other.disowned = other.disowned || (r.tag != "" && other.tag == r.tag)
	}
	if w.destroy(r); !w.kind.assigned() && w.dice.oneIn(2) {
		w.provision(attributes{account: r.account, name: r.name, zone: 1, size: strangersSize})
	}
}

func (w *world) takeName(o *object) {
	if name := cmp.Or(o.name, o.objectName); w.taken(o.config.account, name) == nil {
		w.provision(attributes{account: o.config.account, name: name, zone: 1, size: strangersSize})
		w.pollSoon()
	}
}

func newManifest(namespace, name string, given map[string]string) *manifest {
	return &manifest{namespace: namespace, objectName: name, fullName: namespace + "/" + name, given: given}
}

// addFirstObject also sets up what goes wrong with its create, which comes before most events.
func (w *world) addFirstObject() {
	d := w.dice
	v := version{spec: spec{name: pick(d, "", "a"), zone: 1, size: 1, protected: pick(d, unset, on), config: configs[0]}, policy: everything}
	v.annotate(map[string]string{
		lifecycle.ReplaceAnnotation:  pick(d, "", "", "allow", "stateless"),
		lifecycle.ApprovalAnnotation: pick(d, "", "", "", "", "", "", "destructive", "all"),
	})
	if !w.kind.assigned() && d.oneIn(4) {
		v.annotate(map[string]string{lifecycle.ExternalNameAnnotation: "a"})
	}
	w.add(newManifest("blue", "x", v.annotations), v)
	w.mayTroubleCreate()
	if d.oneIn(5) {
		w.overlap()
	}
}

func (w *world) mayTroubleCreate() {
	for _, trouble := range []func(){w.failNextApply, w.slowNextApply, w.hideNextResource} {
		if w.dice.oneIn(3) {
			trouble()
		}
	}
}

// give sets an annotation in the object's source too.
func (o *object) give(key, text string) {
	source := version{annotations: o.given}
	source.annotate(map[string]string{key: text})
	o.annotate(map[string]string{key: text})
	o.given = source.annotations
}

// strip leaves nothing to go by for an object that has been restored and has no record yet.
func (w *world) strip(o *object) {
	name := o.given[lifecycle.ExternalNameAnnotation]
	o.annotations, o.stripped = o.given, true
	switch intent := o.record.Intent; {
	case o.record.Exists():
	case intent == nil:
		w.letGo(o, name)
	case intent.Recalled && intent.Annotation != name:
		// Its record knows the open create, and not what that was to replace.
		w.forget(o, intent.Annotation)
	}
}

// forget has an object no longer answer for the resource with that ID.
func (w *world) forget(o *object, id string) {
	for _, r := range w.resourcesOf(o.manifest) {
		if r.id == id {
			r.keeper = nil
		}
	}
}

// editConfig misleads an object that has been restored and has no record yet, since only the record knows the account.
func (w *world) editConfig(o *object) {
	was := o.config
	if o.config = pick(w.dice, configs...); o.config.account != was.account && !o.record.Exists() && o.record.Intent == nil {
		w.letGo(o, "")
	}
}

// editName misleads such an object too, since only the record knows under which name a create was sent.
func (w *world) editName(o *object) {
	if o.name, o.barred = pick(w.dice, "a", "b", "c"), nil; !w.kind.assigned() && !o.record.Exists() && o.record.Intent == nil {
		w.letGo(o, o.annotations[lifecycle.ExternalNameAnnotation])
	}
}

func (w *world) editPolicy(o *object) {
	if o.policy = pick(w.dice, everything, everything, orphaning, noUpdates, observing); !o.policy.Manages() {
		w.letGo(o, "")
	}
}

func (w *world) editApproval(o *object) {
	o.give(lifecycle.ApprovalAnnotation, pick(w.dice, "", "destructive", "all"))
	o.give(lifecycle.ReplaceAnnotation, pick(w.dice, "", "allow"))
}

func (w *world) editExternalName(o *object) {
	name := pick(w.dice, "b", "c")
	if w.kind.assigned() {
		name = "id-0"
	}
	if len(w.resources) > 0 && !w.dice.oneIn(3) {
		name = pick(w.dice, w.resources...).id
	}
	w.rename(o, name)
}

// reveal is a person writing an assigned ID into an object. If its maker has not claimed it yet, the first to do so has it.
func (w *world) reveal(id string) {
	if r := w.first(func(r *resource) bool { return r.id == id }); r != nil && w.kind.assigned() && w.claims[r.key()].holder == nil {
		r.owner = nil
	}
}

func (w *world) rename(o *object, name string) {
	o.give(lifecycle.ExternalNameAnnotation, name)
	if name != "" {
		w.reveal(name)
		o.invited, o.invitation, o.barred = name, name, nil
		o.renamings++
		if w.decode(o.record.State).id != name {
			// It answers for that one only once it has taken it over.
			name = ""
		}
		w.letGo(o, name)
	}
}

// copyObject copies all that a tenant can, as kubectl get and apply would.
func (w *world) copyObject() {
	if len(w.live()) == 3 {
		return
	}
	d := w.dice
	from := pick(d, w.objects...)
	v := from.version
	v.policy, v.annotations = pick(d, everything, everything, everything, observing), maps.Clone(v.annotations)
	if d.oneIn(2) {
		delete(v.annotations, lifecycle.ExternalNameAnnotation)
	}
	w.add(newManifest(pick(d, "blue", "green"), "copy"+strconv.Itoa(len(w.objects)), v.annotations), v)
}

func (w *world) changePassword(o *object) {
	if w.kind.password {
		o.password, o.mislaid = w.fresh(), 0
		w.wake(o)
	}
}

func (w *world) mislayPassword(o *object) {
	if o.password != 0 || o.mislaid != 0 {
		if o.mislaid != 0 {
			o.password, o.mislaid = o.mislaid, 0
		} else {
			o.password, o.mislaid = 0, o.password
		}
		w.wake(o)
	}
}

// restore loses the processes and the object with its record, and brings the object back as it was, under a new UID.
func (w *world) restore(o *object) {
	if o.deleting {
		return
	}
	for i, p := range w.replicas {
		if w.kill(p); p != nil {
			w.start(i)
		}
	}
	connection := o.connection
	w.remove(o)
	for _, r := range w.resourcesOf(o.manifest) {
		// What only the record knew is lost with it.
		r.failureStored, r.tokenStored = false, false
		unshown := w.now < r.shows+staleTime && r.id == o.annotations[lifecycle.ExternalNameAnnotation]
		renamed := !w.kind.assigned() && r.id != o.annotations[lifecycle.ExternalNameAnnotation] && r.id != cmp.Or(o.name, o.objectName)
		if r == w.deposed(&o.record) || o.stripped || r.twin || renamed || unshown || r.account != o.config.account || o.renamings > 0 && r.id != o.annotations[lifecycle.ExternalNameAnnotation] {
			r.keeper = nil
		}
	}
	if w.dice.oneIn(2) {
		o.connection = connection
	}
	if w.dice.oneIn(2) && o.mislaid == 0 {
		w.mislayPassword(o)
	}
	restored := w.add(o.manifest, o.version)
	restored.finalizer, restored.stripped, restored.doubted = o.finalizer, o.stripped, o.doubted
	if r := w.bySerial(o.connection.key); r != nil && (r.deleted || r.account != o.config.account) || o.connection.token == o.staleToken {
		restored.staleToken = o.connection.token
	}
	if name := o.annotations[actualNameAnnotation]; name != "" && o.invited == "" {
		restored.invited = name
	}
}
