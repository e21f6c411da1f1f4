package simulation

import (
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

const (
	// The cloud refuses one size, takes another and ignores it, and stores one zone as another.
	refusedSize, ignoredSize = 8, 9
	renamedZone              = 3
	// strangersSize is in no spec.
	strangersSize = 7
	// staleTime is how long after a change a read may still miss it.
	staleTime = 15 * time.Second
)

// A fault is how a call goes wrong.
type fault string

const (
	none        fault = ""
	throttled   fault = "throttled"
	requestLost fault = "request lost"
	answerLost  fault = "answer lost"
	// repeated is a lost answer after which the SDK sends the request again.
	repeated fault = "repeated by the SDK"
	// cutShort is a create of several calls that returns its ID beside an error.
	cutShort fault = "cut short"
	// failsLate is accepted and then reported as failed. The provider returns a state, or with failsStateless none.
	failsLate      fault = "fails late"
	failsStateless fault = "fails late with no state"
)

type cloud struct {
	// resources includes those that were deleted.
	resources []*resource
	states    []attributes

	// nextApply is how the next apply fails, takes how long it takes, and lag how long the next new resource stays unseen.
	nextApply  fault
	takes, lag time.Duration
	// So many of the next reads fail, and so many are stale.
	failingReads, staleReads int
}

// The attributes of a resource are also its Terraform state.
type attributes struct {
	// serial is unique to the resource, and serves as the secret that reads return. Only a kind with a fingerprint is told apart by it.
	serial                 int
	account, id, name, tag string
	zone, size             int
	protected              bool
	// Reads return neither of these.
	password, token int
}

type resource struct {
	attributes
	// working is the size in effect, where size is the one that reads show. earlier is what a stale read shows.
	working, earlier          int
	shows, ready, lastUpdated instant
	failed, deleted           bool
	provenance
}

// key is that of its claim.
func (r *resource) key() string { return r.account + "/" + r.id }

// find returns the resource that has an ID, whether or not reads show it yet.
func (w *world) find(account, id string) *resource {
	return w.first(func(r *resource) bool { return r.account == account && r.id == id })
}

func (w *world) first(matches func(*resource) bool) *resource {
	for _, r := range w.resources {
		if !r.deleted && matches(r) {
			return r
		}
	}
	return nil
}

// bySerial also finds a resource that was deleted.
func (w *world) bySerial(serial int) *resource {
	if i := slices.IndexFunc(w.resources, func(r *resource) bool { return r.serial == serial }); i >= 0 {
		return w.resources[i]
	}
	return nil
}

func (w *world) taken(account, name string) *resource {
	return w.first(func(r *resource) bool {
		return r.account == account && r.name == name && (w.kind.unique || w.kind.naming == implicit)
	})
}

func (w *world) provision(a attributes) *resource {
	if a.serial, a.id = w.fresh(), a.name; w.kind.assigned() {
		a.id = "id-" + strconv.Itoa(a.serial)
	}
	if w.kind.token {
		a.token = w.fresh()
	}
	if a.zone == renamedZone {
		a.zone = 1
	}
	if a.size == ignoredSize {
		a.size = 1
	}
	r := &resource{attributes: a, working: a.size, shows: w.now, ready: w.now, lastUpdated: -never}
	w.resources = append(w.resources, r)
	w.changes++
	if w.trace != nil {
		w.logf("      the cloud has %+v", a)
	}
	return r
}

func (w *world) destroy(r *resource) {
	w.logf("      the cloud deletes %s (serial %d)", r.id, r.serial)
	r.deleted = true
	w.changes++
}

func (w *world) health(r *resource) lifecycle.Health {
	switch {
	case !w.kind.health:
		return lifecycle.Healthy
	case w.now < r.ready:
		return lifecycle.Provisioning
	case r.failed:
		return lifecycle.Unhealthy
	default:
		return lifecycle.Healthy
	}
}

// encode gives each distinct state a number, which is all that the record needs to hold.
func (w *world) encode(a attributes) json.RawMessage {
	i := slices.Index(w.states, a)
	if i < 0 {
		i, w.states = len(w.states), append(w.states, a)
	}
	return strconv.AppendInt(nil, int64(i), 10)
}

func (w *world) decode(s lifecycle.State) attributes {
	if !s.Exists() {
		return attributes{}
	}
	i, _ := strconv.Atoi(string(s.Attributes))
	return w.states[i]
}

// digest is FNV-1a, in hex digits of a fixed number.
func digest(text string, numbers ...int) string {
	const prime = 1099511628211
	sum := uint64(14695981039346656037)
	for i := range len(text) {
		sum = (sum ^ uint64(text[i])) * prime
	}
	for _, n := range numbers {
		sum = (sum ^ uint64(n)) * prime
	}
	return strconv.FormatUint(sum|1<<63, 16)
}
