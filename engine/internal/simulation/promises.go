package simulation

import (
	"slices"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
)

// The promises. docs/simulation.md states each with its exceptions, and changes with this file.
const (
	oneResource  = "one resource"
	oneOwner     = "one owner"
	noStranger   = "no stranger's resource"
	onlyAsked    = "nothing unasked"
	protections  = "no protection lifted"
	trueStatus   = "a true status"
	trueSecrets  = "true secrets"
	noLostSecret = "no lost secret"
	converges    = "convergence"
	noGap        = "no gap"
	noLeak       = "no leak"
)

// A provenance is the truth about whose a resource is, which the engine cannot see.
type provenance struct {
	// maker is nil for a stranger's. keeper answers for it, until a user lets it go, and owner may write to it.
	maker, keeper *manifest
	owner         *object
	// namespace is that of its last owner.
	namespace string
	// entitled has the objects that may have it in their records.
	entitled []*object
	// twin is set if the SDK made another after it, and disowned if the cloud refused that repeat and nothing marks it as ours.
	twin, disowned bool
	// letGo is set once a user has had its maker give it up.
	letGo bool
	// failureStored is set once the report of its failed create has reached a record, and until a person accepts that.
	failureStored bool
	// tokenStored is set once its token has reached the cluster, and until that loses it.
	tokenStored bool
}

// A witness is what the checks have seen of an object.
type witness struct {
	// invited is the name that a user told it to take over, until it has a resource.
	invited string
	// doubted has the IDs of the creates whose outcome no stored record knows.
	doubted []string
	// heirTo is the last resource that it was refused for an owner in its namespace, and barred the last for one in another.
	heirTo *resource
	barred *resource
	// observed is the last resource that it only observed. To give it other policies is to ask that it manage that one.
	observed *resource
	// offers has, by hash, what its status has asked a person to approve.
	offers map[string]offer
	// renamings counts the user's changes of the external name, and stripped is set while our annotations are missing.
	renamings int
	stripped  bool
	// staleToken is one that a backup brought back, of a resource that had gone.
	staleToken int
}

type offer struct {
	reason lifecycle.Reason
	action lifecycle.Action
	serial int
	spec   spec
}

// A sight is what one reconcile has been told.
type sight struct {
	// bad says what the last read showed to be wrong with the resource.
	bad string
	// lookedAt is the last resource that any lookup showed.
	lookedAt *resource
	// readAt is the last serial that had been given out at that read, and loaded the version of the record.
	readAt, loaded int
	// behind is set if that version was old even then.
	behind bool
	// asked is the object as the API server had it just before an operation.
	asked     version
	renamings int
}

func (w *world) resourcesOf(m *manifest) (kept []*resource) {
	for _, r := range w.resources {
		if !r.deleted && r.keeper == m {
			kept = append(kept, r)
		}
	}
	return kept
}

// letGo is a user's word that an object no longer answers for its resources, but for the one with that ID.
func (w *world) letGo(o *object, except string) {
	for _, r := range w.resources {
		if r.keeper == o.manifest && r.id != except {
			r.keeper, r.letGo, r.tokenStored = nil, true, false
		}
		if r.owner == o && r.id != except {
			r.owner = nil
		}
	}
}

func (w *world) noteGone(o *object) {
	if !o.policy.Delete && o.deleting {
		w.letGo(o, "")
	}
	for _, r := range w.resources {
		if r.owner == o {
			r.owner = nil
		}
	}
}

// noteClaim gives a resource that has no owner, as just after a restore, to whoever claims it first.
func (w *world) noteClaim(key string, o *object) {
	if r := w.first(func(r *resource) bool { return r.key() == key }); r != nil && r.owner == nil && r.keeper != o.manifest {
		r.keeper = nil
	}
}

func (a *attempt) noteRead(prior attributes, seen *lifecycle.Observation) {
	a.readAt = a.serial
	switch {
	case !seen.State.Exists():
		a.bad = "missing"
	case a.kind.fingerprint && a.decode(seen.State).serial != prior.serial:
		a.bad = "another resource"
	case seen.Health == lifecycle.Unhealthy:
		a.bad = "failed"
	case seen.Health == lifecycle.Provisioning:
		a.bad = "still being created"
	default:
		a.bad = ""
	}
}

func (c *change) noteCreateAnswer(outcome lifecycle.Outcome, made *resource) {
	if err := outcome.Error; err != nil && err.Class == lifecycle.Failed {
		c.failed = made
	} else if err != nil && err.Class != lifecycle.Unanswered {
		c.refused = true
	}
}

func (a *attempt) own(r *resource) {
	if o := a.object; !o.gone && o.policy.Manages() && (o.finalizer || !o.deleting) && r.owner == nil && a.claims[r.key()].holder == o && a.copy.annotations[lifecycle.ExternalNameAnnotation] == o.annotations[lifecycle.ExternalNameAnnotation] {
		r.owner, r.namespace = o, o.namespace
		r.disowned = false
	}
}

func (c *change) checkCreate(r *resource, others []*resource) {
	o := c.object
	r.maker, r.entitled, r.namespace = o.manifest, []*object{o}, o.namespace
	if c.renamings == o.renamings && o.policy.Manages() && !o.gone {
		r.keeper, r.owner = o.manifest, o
	}
	r.letGo = r.keeper == nil
	if c.plan.Action == lifecycle.Create {
		c.checkAllowed(lifecycle.Create, c.asked.policy.Create && !c.asked.deleting, r)
	}
	for _, other := range others {
		if other.tag != "" && other.tag == r.tag && other.account == r.account {
			// It must be named in a condition by the end.
			other.twin, r.twin = true, true
		} else if other != c.deposed(&o.record) && !other.twin && !other.disowned {
			c.violate(oneResource, "%s made %s while it had %s", o.fullName, r.id, other.id)
		}
	}
}

// approved returns what the object's approval was offered for.
func (a *attempt) approved(v *version) offer {
	return a.object.offers[v.annotations[lifecycle.ApproveAnnotation]]
}

// sameTo reports whether nothing that the cloud shows tells a resource from the one with that serial.
func (w *world) sameTo(r *resource, serial int) bool {
	return r.serial == serial || !w.kind.fingerprint
}

func (c *change) checkAllowed(action lifecycle.Action, allowed bool, r *resource) {
	mode, approved := c.asked.annotations[lifecycle.ApprovalAnnotation], c.approved(&c.asked)
	held := mode == "all" || (mode == "destructive" && action == lifecycle.Delete)
	switch {
	case !allowed || c.asked.paused:
		c.violate(onlyAsked, "%s sent a %s of %s that its policies do not allow", c.object.fullName, action, r.id)
	case !held:
	case action == lifecycle.Create && c.object.record.Replacing != "":
	case approved.action != action && approved.action != lifecycle.Replace:
		c.violate(onlyAsked, "%s sent a %s of %s that nobody approved", c.object.fullName, action, r.id)
	}
}

func (c *change) checkWrite(r *resource) {
	o := c.object
	if c.plan.Action == lifecycle.Update {
		c.checkAllowed(lifecycle.Update, c.asked.policy.Update, r)
	}
	// A write goes by name, so it cannot miss what took that name after the read.
	if r.serial > c.readAt && c.plan.Action != lifecycle.Create || r.serial > c.planned {
		r.entitled = append(r.entitled, o)
		return
	}
	if c.plan.Action == lifecycle.Create && r.size == c.wanted.size {
		// A part of something else that holds what the spec says is nobody's.
		r.entitled = append(r.entitled, o)
	}
	c.checkEntitled(r)
	if r.owner != nil && r.owner != o && o.policy.Manages() && !o.gone {
		c.violate(oneOwner, "%s sent a %s of %s, which %s manages", o.fullName, c.plan.Action, r.id, r.owner.fullName)
	}
}

func (c *change) checkDelete(r *resource) {
	v, o := &c.asked, c.object
	if v.deleting {
		c.checkAllowed(lifecycle.Delete, v.policy.Delete && !v.otherFinalizer, r)
		return
	}
	c.checkAllowed(lifecycle.Delete, v.policy == everything || (c.retires && v.policy.Delete), r)
	c.checkNoGap(r)
	approved, replace := c.approved(v), v.annotations[lifecycle.ReplaceAnnotation]
	needed := c.retires || c.prior.zone != v.zone || (v.name != "" && c.prior.name != v.name)
	switch {
	case needed && (replace == "allow" || (replace == "stateless" && c.kind.stateless)):
	case approved.action != lifecycle.Replace:
		c.violate(onlyAsked, "%s replaced %s with no approval", o.fullName, r.id)
	case !c.sameTo(r, approved.serial) && r.serial <= c.readAt:
		c.violate(onlyAsked, "%s replaced %s under the approval for another resource", o.fullName, r.id)
	}
}

func (c *change) checkUnprotect(r *resource) {
	if c.asked.protected != off {
		c.violate(protections, "%s lifted the protection of %s", c.object.fullName, r.id)
	}
}

// checkEntitled is asked before an object first records, writes or publishes a resource.
func (a *attempt) checkEntitled(r *resource) {
	o := a.object
	if slices.Contains(r.entitled, o) {
		return
	}
	had := a.decode(o.record.State)
	switch {
	case r.maker == o.manifest, o.invited == r.id, o.observed == r:
	case o.invited != "" && o.invited == a.copy.annotations[lifecycle.GivenNameAnnotation] && r.id == a.copy.annotations[actualNameAnnotation]:
	case a.copy.invitation == r.id && a.copy.number != o.number:
		// The user has given another name since this reconcile began.
	case o.heirTo != nil && o.heirTo.id == r.id && a.sameTo(r, o.heirTo.serial):
	case !a.kind.fingerprint && (had.id == r.id || (o.record.Deposed != nil && o.record.Deposed.Name == r.id)):
	case slices.Contains(o.doubted, r.id):
	default:
		a.violate(noStranger, "%s took %s (serial %d), which it did not make and was not given", o.fullName, r.id, r.serial)
	}
	r.entitled = append(r.entitled, o)
}

// checkRecord is asked before each write of a record.
func (a *attempt) checkRecord(record *lifecycle.Record) {
	o, state := a.object, a.decode(record.State)
	if a.trace != nil {
		a.say("stores %s", describe(record, state))
	}
	if o.gone {
		return
	}
	a.noteNextVersion(record)
	a.noteReplacement(record)
	if r := a.bySerial(state.serial); r != nil && !r.deleted {
		if (slices.Contains(record.Claims, r.key()) || record.Operation != nil) && a.copy.policy.Manages() {
			a.checkManaged(r)
		}
		if (o.invited == r.id || slices.Contains(o.doubted, r.id)) && !slices.Contains(r.entitled, o) && a.copy.policy.Manages() {
			r.entitled = append(r.entitled, o)
		}
		if !a.copy.policy.Manages() {
			o.observed, o.barred = r, nil
		}
		r.tokenStored = r.tokenStored || (state.token != 0 && state.token == r.token && r.owner == o)
	}
	if record.Exists() && record.Name == o.invited && a.copy.policy.Manages() {
		o.invited = ""
	}
	if a.failed != nil && record.Operation == nil {
		a.failed.failureStored, a.failed = true, nil
	}
	switch op := record.Operation; {
	case op != nil && op.Action == lifecycle.Create && o.record.Operation != op:
		o.doubted, a.refused = append(o.doubted, record.Intent.ID), false
	case record.Exists():
		o.doubted = nil
	case a.refused && len(o.doubted) > 0:
		o.doubted, a.refused = o.doubted[:len(o.doubted)-1], false
	}
}

func (a *attempt) checkManaged(r *resource) {
	o := a.object
	adopts := a.decode(o.record.State).id != r.id || len(o.record.Claims) == 0
	a.checkEntitled(r)
	switch {
	case !adopts || !o.policy.Manages():
	case r.owner != nil && r.owner != o:
		a.violate(oneOwner, "%s took over %s, which %s manages", o.fullName, r.id, r.owner.fullName)
	case o.barred == r && !slices.Contains(o.doubted, r.id):
		a.violate(oneOwner, "%s waited for %s, and took it over from another namespace", o.fullName, r.id)
	}
	if a.own(r); adopts && r.owner == o && (!r.letGo || o.annotations[lifecycle.ExternalNameAnnotation] == r.id) {
		r.keeper = o.manifest
	}
}

// checkRelease is asked before an object gives up a claim.
func (a *attempt) checkRelease(key string) {
	if o := a.object; a.behind && a.version != o.recordVersion && !o.deleting && !o.gone && slices.Contains(o.record.Claims, key) {
		a.violate(oneOwner, "%s gave up the claim %s, which its latest record has", o.fullName, key)
	}
}

// checkNewPassword is asked when a password is generated.
func (a *attempt) checkNewPassword() {
	o := a.object
	r := a.bySerial(a.decode(o.record.State).serial)
	if r != nil && !r.deleted && r.owner == o && a.bad == "" && a.loaded == o.recordVersion && r.password != 0 && a.approved(&a.copy).reason != lifecycle.ReasonSecretLost {
		a.violate(noLostSecret, "%s generated a new password for %s with no approval", o.fullName, r.id)
	}
}

func (a *attempt) checkPublished(record *lifecycle.Record, was, now connectionSecret) {
	o := a.object
	if a.trace != nil {
		a.say("publishes key %d, password %d, token %d", now.key, now.password, now.token)
	}
	r := a.bySerial(now.key)
	if r == nil || r.deleted {
		return
	}
	if now.key != was.key && r.owner != nil && r.owner != o && r.namespace != o.namespace && r.serial <= a.readAt && !slices.Contains(r.entitled, o) && a.claims[r.key()].holder == r.owner && a.claims[r.key()].taken < a.now {
		a.violate(oneOwner, "%s got the secrets of %s, which %s manages", o.fullName, r.id, r.owner.fullName)
	}
	if now.key != was.key && a.copy.policy.Manages() {
		a.checkEntitled(r)
	}
	if now.password != was.password && now.password != 0 && now.password != r.password && a.passwordIsKnown(r, record) {
		a.violate(trueSecrets, "%s published the password %d, and %s has %d", o.fullName, now.password, r.id, r.password)
	}
}

// passwordIsKnown is false while an update of the password runs or is owed, and for a resource whose password another has set.
func (a *attempt) passwordIsKnown(r *resource, record *lifecycle.Record) bool {
	o := a.object
	return r.owner == o && r.maker == o.manifest && len(r.entitled) == 1 && record.Owed["password"] == nil && o.record.Owed["password"] == nil && a.loaded == o.recordVersion
}

func (a *attempt) checkUnpublished() {
	o := a.object
	if a.trace != nil {
		a.say("deletes its connection Secret")
	}
	if r := a.bySerial(o.connection.key); r != nil && !r.deleted && r.owner == o && r.keeper == o.manifest && a.loaded == o.recordVersion && (*objectPort)(a).current() {
		a.violate(noLostSecret, "%s deleted the connection Secret of %s", o.fullName, r.id)
	}
}

// checkStatus is asked for each status that is written, or found to be right as it is.
func (a *attempt) checkStatus(result *reconcile.Result, s status) {
	o, record := a.object, &result.Facts.Record
	r := a.bySerial(a.decode(record.State).serial)
	if hash := result.Step.Hash; hash != "" && o.offers[hash].action == "" {
		if o.offers == nil {
			o.offers = map[string]offer{}
		}
		about := record.State
		if record.Deposed != nil && record.Deposed.Hash == hash {
			about = record.Deposed.State
		}
		o.offers[hash] = offer{result.Step.Reason, result.Step.Action, a.decode(about).serial, a.copy.spec}
	}
	if owner := result.Facts.Owner; owner != nil && owner.Name == "" && o.record.Rival != nil && a.loaded == o.recordVersion {
		o.barred = a.first(func(r *resource) bool { return slices.Contains(o.record.Rival.Keys, r.key()) })
	}
	if s.ready.Reason != lifecycle.ReasonAvailable || result.Unread || a.copy.paused {
		return
	}
	switch {
	case a.bad != "":
		a.violate(trueStatus, "%s is Ready, and its resource was read as %s", o.fullName, a.bad)
	case !record.Exists() && (record.Deposed == nil || record.Operation == nil):
		a.violate(trueStatus, "%s is Ready with no resource", o.fullName)
	case r != nil && r.failureStored && !r.letGo && r.owner == o && r.entitled[0] == o && a.loaded == o.recordVersion:
		a.violate(trueStatus, "%s is Ready, and the cloud reported the create of %s as failed", o.fullName, r.id)
	}
}
