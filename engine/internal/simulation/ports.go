package simulation

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/kind"
)

// objectPort follows package object.
type objectPort attempt

func (a *objectPort) Facts() lifecycle.Object {
	if a.calls++; a.calls > 200 {
		panic("a reconcile does not end")
	}
	v := &a.copy
	return lifecycle.Object{
		Name: a.object.fullName, Annotations: v.annotations, Policy: v.policy, Paused: v.paused, Deleting: v.deleting,
		Finalizer: v.finalizer, OtherFinalizers: v.otherFinalizer, Ready: v.status.ready.Reason == lifecycle.ReasonAvailable, WantsSecret: true,
	}
}

func (a *objectPort) current() bool { return !a.object.gone && a.object.number == a.copy.number }

func (a *objectPort) patch(change func(*object)) error {
	return a.write(func() error {
		if !a.current() {
			return reconcile.ErrStale
		}
		change(a.object)
		a.edited(a.object)
		return nil
	}, func() { a.copy, a.cached, a.outdated = a.object.version, a.object.version, false })
}

func (a *objectPort) Annotate(_ context.Context, annotations map[string]string) error {
	return a.patch(func(o *object) {
		if a.trace != nil {
			(*attempt)(a).say("annotates %v", annotations)
		}
		o.annotate(annotations)
		o.finalizer = o.finalizer || !o.deleting
		o.stripped = o.stripped && len(annotations) == 0
		o.announced = o.announced || annotations[lifecycle.OwnerTagAnnotation] != ""
		a.wakeOthers()
	})
}

func (a *objectPort) wakeOthers() {
	due, idle := a.due, a.idle
	a.wake(a.object)
	a.due, a.idle = due, idle
}

func (a *objectPort) RemoveFinalizer(context.Context) error {
	if !a.copy.finalizer {
		return nil
	}
	return a.patch(func(o *object) {
		o.finalizer = false
		a.noteGone(o)
	})
}

func (a *objectPort) Confirm(context.Context) error {
	err := a.read()
	if err == nil && !a.current() {
		return reconcile.ErrStale
	}
	return err
}

// A file follows state.File. kept is nil until it is read, and stored is what the Secret held at that version.
type file struct {
	kept, stored *lifecycle.Record
	version      int
	everStored   bool
}

type recordsPort attempt

func (a *recordsPort) Load(ctx context.Context) (lifecycle.Record, bool, error) {
	o := a.object
	if a.now >= max(a.process.recordsLagUntil, a.process.reconnects) && o.recordVersion > a.version {
		a.kept = nil
	}
	if a.kept == nil {
		if err := caller(ctx).read(); err != nil {
			return lifecycle.Record{}, false, err
		}
	}
	if a.kept == nil {
		a.file = file{kept: new(o.record), version: o.recordVersion, everStored: o.recordVersion != 0}
		if a.refused, a.failed = false, nil; a.everStored {
			a.stored = a.kept
		} else {
			a.kept.Key = strconv.AppendInt(nil, int64(a.fresh()), 10)
		}
	}
	a.loaded, a.behind = a.version, a.version != o.recordVersion
	return *a.kept, a.everStored, nil
}

func (a *recordsPort) Keep(r lifecycle.Record) { a.kept = &r }

func (a *recordsPort) Save(ctx context.Context, r lifecycle.Record) error {
	o := a.object
	if a.kept = &r; a.stored != nil && reflect.DeepEqual(&r, a.stored) {
		return nil
	}
	// A state.File is locked from here on, so no Load comes between.
	version := a.version
	return caller(ctx).write(func() error {
		if o.recordVersion != 0 && o.recordVersion != version {
			a.kept = nil
			return reconcile.ErrStale
		}
		(*attempt)(a).checkRecord(&r)
		a.changes++
		o.record, o.recordVersion = r, a.fresh()
		return nil
	}, func() { a.stored, a.version, a.everStored, a.loaded = &r, o.recordVersion, true, o.recordVersion })
}

func (a *recordsPort) Confirm(context.Context) error {
	err := a.read()
	if stored := a.object.recordVersion; err == nil && stored != 0 && stored != a.version {
		a.kept = nil
		return reconcile.ErrStale
	}
	return err
}

func (a *recordsPort) Remove(context.Context) error {
	if !a.everStored {
		return nil
	}
	return a.write(func() error {
		a.object.record, a.object.recordVersion = lifecycle.Record{}, 0
		return nil
	}, nil)
}

// claimsPort follows state.Claims, for an identity with one key.
type claimsPort attempt

func (a *claimsPort) Owner(_ context.Context, id lifecycle.Identity) (*lifecycle.Owner, error) {
	if err := a.read(); err != nil || len(id.Keys) == 0 {
		return nil, err
	}
	owner := a.ownerOf(id.Keys[0], a.object)
	if owner != nil && owner.Name != "" && a.lookedAt != nil && (owner.Fingerprint == "" || owner.Fingerprint == strconv.Itoa(a.lookedAt.serial)) {
		a.object.heirTo = a.lookedAt
	} else if owner != nil && owner.Name != "" && owner.HasResource && owner.Fingerprint == "" {
		a.object.heirTo = a.bySerial(a.decode(a.claims[id.Keys[0]].holder.record.State).serial)
	}
	return owner, nil
}

func (a *claimsPort) Take(ctx context.Context, id lifecycle.Identity) (*lifecycle.Owner, error) {
	if owner, err := a.Owner(ctx, id); owner != nil || err != nil || len(id.Keys) == 0 {
		return owner, err
	}
	key := id.Keys[0]
	was := a.claims[key]
	if was.holder == a.object && (slices.Contains(a.object.record.Claims, key) || a.now-was.taken < 30*time.Second) {
		return nil, nil
	}
	return nil, a.write(func() error {
		if a.claims[key] != was {
			return reconcile.ErrStale
		}
		a.claims[key] = claim{a.object, a.now}
		a.noteClaim(key, a.object)
		if a.trace != nil {
			(*attempt)(a).say("claims %s", key)
		}
		return nil
	}, nil)
}

func (a *claimsPort) Release(_ context.Context, keys []string) error {
	for _, key := range keys {
		err := a.write(func() error {
			if a.claims[key].holder == a.object {
				(*attempt)(a).checkRelease(key)
				delete(a.claims, key)
				if a.trace != nil {
					(*attempt)(a).say("releases %s", key)
				}
			}
			return nil
		}, nil)
		if err != nil {
			return err
		}
	}
	return nil
}

// inputsPort follows package inputs. A kind with a password has it generated.
type inputsPort attempt

func (a *inputsPort) Resolve(context.Context, lifecycle.Record) (lifecycle.Spec, error) {
	s := a.copy.spec
	a.resolved = a.object.password
	resolved := lifecycle.Spec{Digest: digest(s.name, s.zone, s.size, int(s.protected), a.resolved)}
	if s.waiting {
		resolved.Problem = lifecycle.WaitingFor("a reference")
	}
	if a.kind.password && a.resolved == 0 {
		resolved.Ungenerated = "the password"
	}
	return resolved, nil
}

func (a *inputsPort) Generate(_ context.Context, known map[*kind.Field]string) error {
	return a.write(func() error {
		if o := a.object; o.password == 0 {
			o.password, _ = strconv.Atoi(known[nil])
			if o.password == 0 {
				o.password = a.fresh()
				(*attempt)(a).checkNewPassword()
			}
			a.changes++
		}
		return nil
	}, nil)
}

// secretsPort follows report.Secrets.
type secretsPort attempt

// published is what the connection Secret holds, if it is the resource's.
func (o *object) published(name string) connectionSecret {
	if s := o.connection; s.controller == o || s.about == name {
		return s
	}
	return connectionSecret{}
}

func (o *object) predates(r *lifecycle.Record) bool { return r.Made() && o.connection.controller != o }

func (a *secretsPort) Publish(_ context.Context, r lifecycle.Record, details reconcile.Details, confirm func() error) error {
	o := a.object
	was := o.connection
	now := was
	if o.predates(&r) {
		now.key, now.password, now.token = 0, 0, 0
	}
	for key, to := range map[string]*int{"key": &now.key, "password": &now.password, "token": &now.token} {
		if text, given := details.Connection[key]; given {
			*to, _ = strconv.Atoi(string(text))
		}
	}
	same := now == was
	switch now.about, now.controller = r.Name, o; {
	case now == was:
		return nil
	case was.about != "" && o.published(r.Name).about == "":
		return lifecycle.Errorf(lifecycle.Refused, "the connection Secret belongs to something else; delete it")
	case was.about != "" && !same:
		if err := confirm(); err != nil {
			return err
		}
	}
	return a.write(func() error {
		if o.connection != was {
			return reconcile.ErrStale
		}
		if a.changes++; !o.gone {
			o.connection = now
			(*attempt)(a).checkPublished(&r, was, now)
		}
		return nil
	}, nil)
}

func (a *secretsPort) Unpublish(context.Context) error {
	was := a.object.connection
	if was.controller != a.object {
		return nil
	}
	return a.write(func() error {
		if a.object.connection != was {
			return reconcile.ErrStale
		}
		(*attempt)(a).checkUnpublished()
		a.object.connection = connectionSecret{}
		return nil
	}, nil)
}

func (a *secretsPort) Leave(_ context.Context, r lifecycle.Record) error {
	return a.write(func() error {
		if s, state := &a.object.connection, a.decode(r.State); s.controller == a.object || s.about == "" {
			*s = connectionSecret{about: r.Name, key: state.serial, password: cmp.Or(state.password, s.password), token: cmp.Or(state.token, s.token)}
		}
		return nil
	}, nil)
}

// reporterPort follows report.Reporter.
type reporterPort attempt

func (a *reporterPort) Planned(kind.Plan)        {}
func (a *reporterPort) Applied(lifecycle.Action) {}
func (a *reporterPort) Released(string)          {}

func (a *reporterPort) Status(_ context.Context, result reconcile.Result) error {
	s := status{ready: result.Ready, synced: result.Synced, progress: result.Progress}
	if s.ready.Reason == "" {
		s.ready = a.copy.status.ready
	}
	if s == a.copy.status {
		if (*objectPort)(a).current() && !a.process.dead {
			(*attempt)(a).checkStatus(&result, s)
		}
		return nil
	}
	return (*objectPort)(a).patch(func(o *object) {
		(*attempt)(a).checkStatus(&result, s)
		o.status = s
	})
}
