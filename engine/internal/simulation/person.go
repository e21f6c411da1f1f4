package simulation

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

// maxRounds is how many conditions in a row a person will follow.
const maxRounds = 12

// maxPolls is how often the objects are polled before they count as never coming to rest.
const maxPolls = 100

// end stops the faults, has every object converge, deletes them all, and looks for what is left.
func (w *world) end() {
	w.logf("THE FAULTS END")
	w.nextWrite, w.nextApply, w.takes, w.lag, w.failingReads, w.staleReads = none, none, 0, 0, 0, 0
	for _, o := range w.live() {
		if o.paused || o.waiting || o.otherFinalizer {
			w.edit(o, func() { o.paused, o.waiting, o.otherFinalizer = false, false, false })
		}
	}
	w.converge()
	for _, o := range w.live() {
		w.checkConverged(o)
	}
	w.logf("ALL OBJECTS ARE DELETED")
	for _, o := range w.live() {
		w.edit(o, func() { o.deleting = true })
	}
	w.converge()
	for _, r := range w.resources {
		if !r.deleted && r.keeper != nil && !r.disowned {
			w.violate(noLeak, "%s (serial %d) of %s is left", r.id, r.serial, r.keeper.fullName)
		}
	}
}

func (w *world) converge() {
	for round := 0; w.violation == nil; round++ {
		w.settle()
		followed := false
		for _, o := range w.live() {
			s := o.status
			switch {
			case !o.deleting && s.progress == lifecycle.Current:
			case !o.deleting && s.synced.Reason == lifecycle.ReasonWaiting && o.password == 0 && w.kind.password && round < maxRounds:
				// It names the Secret that it waits for.
				w.changePassword(o)
				followed = true
			case round == maxRounds || !w.follow(o):
				w.violate(converges, "%s stays at Ready=%v Synced=%v", o.fullName, s.ready, s.synced)
			default:
				w.Reasons[string(s.synced.Reason)]++
				followed = true
			}
		}
		if !followed {
			return
		}
	}
}

// settle polls every object until nothing changes, and nothing is due to.
func (w *world) settle() {
	wait := time.Second
	for polls := 0; w.violation == nil; polls++ {
		changes := w.changes
		for _, o := range w.objects {
			w.wake(o)
		}
		w.runFor(0)
		switch pending := w.pending(w.now); {
		case polls == maxPolls:
			w.violate(converges, "the engine does not come to rest")
		case w.changes != changes && (!pending || polls%4 < 3):
			// Time passes only now and then, or what is retried for ever would keep changing things.
		case !pending:
			return
		default:
			w.runFor(wait)
			wait = min(3*wait, 11*time.Minute)
		}
	}
}

func (w *world) pending(now instant) bool {
	for _, p := range w.replicas {
		if p != nil && (!p.watching(now) || now < max(p.fullUntil, p.recordsLagUntil) || slices.ContainsFunc(p.entries, func(e *entry) bool { return e.unsettled && !e.object.gone })) {
			return true
		}
	}
	return len(w.tasks) > 0 || w.first(func(r *resource) bool { return now < max(r.shows, r.ready) }) != nil
}

func (w *world) checkConverged(o *object) {
	state := w.decode(o.record.State)
	r := w.find(o.config.account, state.id)
	switch {
	case w.violation != nil, r == nil && w.kind.naming == implicit && !o.policy.Update:
	case r == nil || w.health(r) != lifecycle.Healthy:
		w.violate(trueStatus, "%s is Ready, and its resource is missing or failed", o.fullName)
	case !o.policy.Manages():
	case r.owner != nil && r.owner != o:
		w.violate(oneOwner, "%s and %s both manage %s", o.fullName, r.owner.fullName, r.id)
	case o.connection.key != r.serial, o.connection.token != 0 && o.connection.token != r.token && o.connection.token != o.staleToken && r.maker == o.manifest:
		w.violate(trueSecrets, "%s has published %+v for %+v", o.fullName, o.connection, r.attributes)
	case r.tokenStored && len(r.entitled) == 1 && o.connection.token == 0:
		w.violate(noLostSecret, "%s has lost the token of %s", o.fullName, r.id)
	case !o.policy.Update:
	case r.size != o.size || (r.working != o.size && len(r.entitled) == 1) || (r.zone != o.zone && w.kind.naming != implicit):
		w.violate(trueStatus, "%s is Synced, and %s works with size %d in zone %d", o.fullName, r.id, r.working, r.zone)
	case len(r.entitled) == 1 && r.maker == o.manifest && (r.password != o.password || o.connection.password != r.password):
		w.violate(trueSecrets, "%s asks for the password %d and has published %d, and %s has %d", o.fullName, o.password, o.connection.password, r.id, r.password)
	}
	for _, other := range w.resourcesOf(o.manifest) {
		if other != r && !other.disowned {
			w.violate(oneResource, "%s has %s beside %s, and no condition says so", o.fullName, other.id, state.id)
		}
	}
}

var offered = regexp.MustCompile(`(terrakind\.io/(?:approve|accept))=([0-9a-f]+)`)

// follow does what an object's conditions tell a person to do. That person knows
// what is in the cloud and whose it is, and nothing of the engine but the message.
func (w *world) follow(o *object) bool {
	c := o.status.synced
	if c.Reason == lifecycle.ReasonSuccess {
		c = o.status.ready
	}
	if o.status.progress != lifecycle.Stalled {
		return false
	}
	hashes := map[string]string{}
	for _, match := range offered.FindAllStringSubmatch(c.Message, -1) {
		hashes[match[1]] = match[2]
	}
	followed := true
	w.logf("      a person reads %s: %s", c.Reason, c.Message)
	w.edit(o, func() {
		followed = (reader{w, o, c.Message, hashes}).follow(c.Reason)
	})
	return followed
}

// A reader is a person with a message.
type reader struct {
	*world
	o       *object
	message string
	hashes  map[string]string
}

func (p reader) says(words string) bool { return strings.Contains(p.message, words) }

func (p reader) set(annotation string) bool {
	hash := p.hashes[annotation]
	if hash != "" {
		p.o.give(annotation, hash)
	}
	return hash != ""
}

// own returns the resource that the object should have. One that the cloud seemed to refuse comes last.
func (p reader) own() *resource {
	ours := func(r *resource) bool {
		return r.keeper == p.o.manifest && r.account == p.o.config.account && r != p.deposed(&p.o.record)
	}
	return cmp.Or(p.first(func(r *resource) bool { return ours(r) && !r.disowned }), p.first(ours))
}

func (p reader) follow(reason lifecycle.Reason) bool {
	o := p.o
	switch reason {
	case lifecycle.ReasonAwaitingApproval:
		return p.set(lifecycle.ApproveAnnotation)
	case lifecycle.ReasonReplacementRequired:
		if !p.set(lifecycle.ApproveAnnotation) {
			o.policy = everything
		}
	case lifecycle.ReasonReplacementIneffective:
		o.zone = 1
	case lifecycle.ReasonUpdateIneffective:
		o.size = 1
	case lifecycle.ReasonDeletionProtected:
		o.protected, o.policy.Update = off, true
	case lifecycle.ReasonCreateOutcomeUnknown:
		p.answerCreate()
	case lifecycle.ReasonExternalNameNotFound:
		if r := p.own(); r != nil {
			p.rename(o, r.id)
		} else {
			p.rename(o, "")
		}
	case lifecycle.ReasonAlreadyManaged:
		p.giveWay()
	case lifecycle.ReasonNameTaken:
		p.resolveName()
	case lifecycle.ReasonDuplicateFound:
		p.deleteTwins()
	case lifecycle.ReasonCreateFailed, lifecycle.ReasonUnhealthy, lifecycle.ReasonSecretLost:
		return p.mend(reason)
	default:
		return p.followError()
	}
	return true
}

func (p reader) answerCreate() {
	switch r := p.own(); {
	case r != nil && (p.o.record.Exists() || (r.twin && p.o.record.Operation != nil)):
		// The message is out of date, and the name may be a twin's.
		p.rename(p.o, r.id)
	case r != nil && (p.o.record.Intent == nil || p.o.record.Intent.Annotation != r.id):
		p.reveal(r.id)
		p.o.give(lifecycle.ExternalNameAnnotation, r.id)
		p.o.invited = r.id
	case p.dice.oneIn(2):
		p.set(lifecycle.ApproveAnnotation)
	default:
		p.o.give(lifecycle.CreatePendingAnnotation, "")
	}
}

func (p reader) resolveName() {
	r := p.own()
	switch {
	case r == nil || !p.says(strconv.Quote(r.id)):
		p.o.name = "name" + strconv.Itoa(p.fresh())
	case !p.set(lifecycle.AcceptAnnotation):
		p.rename(p.o, r.id)
	}
}

func (p reader) giveWay() {
	switch {
	case p.says("change the name") && p.dice.oneIn(2):
		p.o.name = "name" + strconv.Itoa(p.fresh())
	case p.says("[Observe]") && p.dice.oneIn(2):
		p.o.policy = observing
		p.letGo(p.o, "")
	default:
		p.o.deleting = true
	}
}

// deleteTwins accepts the finding if they are gone already.
func (p reader) deleteTwins() {
	changes := p.changes
	for _, r := range p.resources {
		if !r.deleted && (p.says(r.id+" ") || p.says(r.id+",")) {
			p.destroy(r)
		}
	}
	if p.changes == changes {
		p.set(lifecycle.AcceptAnnotation)
	}
}

// mend replaces a faulty resource, or mends it in the cloud and accepts it.
func (p reader) mend(reason lifecycle.Reason) bool {
	o := p.o
	if o.mislaid != 0 && p.says("restore the Secret") && p.dice.oneIn(2) {
		p.mislayPassword(o)
		return true
	}
	if (p.hashes[lifecycle.AcceptAnnotation] == "" || p.dice.oneIn(2)) && p.set(lifecycle.ApproveAnnotation) {
		return true
	}
	state := p.decode(o.record.State)
	r := p.find(state.account, state.id)
	if r != nil && reason != lifecycle.ReasonSecretLost {
		r.failed, r.failureStored = false, false
	}
	return p.set(lifecycle.AcceptAnnotation) || reason == lifecycle.ReasonUnhealthy
}

func (p reader) followError() bool {
	o := p.o
	switch {
	case p.says("the size is not allowed"):
		o.size = 1
	case p.says("management policies"):
		o.policy = everything
	case p.says("go back to that"):
		o.config = configs[slices.IndexFunc(configs, func(c providerConfig) bool { return p.says("belongs to " + c.name) })]
	case p.says("the connection Secret belongs to something else"):
		o.connection = connectionSecret{}
	case p.says("already exists in the cloud"):
		name, _, _ := strings.Cut(p.message, " ")
		if r := p.taken(o.config.account, name); r != nil && r.keeper == o.manifest {
			p.rename(o, r.id)
		} else {
			o.name = "name" + strconv.Itoa(p.fresh())
		}
	default:
		return false
	}
	return true
}

// describe is a record in a trace.
func describe(r *lifecycle.Record, state attributes) string {
	text := fmt.Sprintf("name=%q%v serial=%d claims=%v applied=%d", r.Name, r.Aliases, state.serial, r.Claims, r.Applied)
	words := []string{text}
	for _, part := range []struct {
		shown bool
		text  string
	}{
		{r.Operation != nil, "running"}, {r.Partial, "partial"}, {r.Unseen, "unseen"}, {r.Deleted, "deleted"}, {r.CreateFailure != "", "failed"},
		{r.Former != nil, "former"}, {r.Deposed != nil, "deposed"}, {r.Replacing != "", "replacing"}, {len(r.Owed) > 0, "owed"}, {len(r.Twins) > 0, fmt.Sprint("twins", r.Twins)},
		{r.Intent != nil, fmt.Sprintf("intent%+v", r.Intent)}, {r.Rival != nil, fmt.Sprintf("rival%+v", r.Rival)},
	} {
		if part.shown {
			words = append(words, strings.ReplaceAll(part.text, " +0000 UTC", ""))
		}
	}
	return strings.Join(words, " ")
}
