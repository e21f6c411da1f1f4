package operation

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	coordinationv1 "k8s.io/api/coordination/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

const (
	// A replica renews its Lease every beat while it runs operations, and is taken for dead after silence.
	beat    = 3 * time.Second
	silence = 15 * time.Second
	// An idle one renews it only to say which shard it serves.
	idleBeat    = 5 * time.Minute
	idleSilence = 2*idleBeat + silence
	// peersEvery is how often it looks for other shards.
	peersEvery = 10 * time.Second

	replicaLabel         = "terrakind.io/replica-of"
	namespacesAnnotation = "terrakind.io/watch-namespace"
	selectorAnnotation   = "terrakind.io/watch-selector"
)

// A Shard is the objects that a process reconciles. The zero value is all.
type Shard struct {
	// Namespaces is sorted.
	Namespaces []string
	Selector   string
}

// Has reports whether an object is in the shard.
func (s Shard) Has(namespace string, set labels.Set) bool {
	selector, err := labels.Parse(s.Selector)
	return err == nil && s.Watches(namespace) && selector.Matches(set)
}

// Watches reports whether a namespace is among the shard's.
func (s Shard) Watches(namespace string) bool {
	return len(s.Namespaces) == 0 || slices.Contains(s.Namespaces, namespace)
}

func (s Shard) String() string {
	return fmt.Sprintf("--watch-namespace=%q --watch-selector=%q", strings.Join(s.Namespaces, ","), s.Selector)
}

// A Replica is this process as the others see it: a Lease that says which shard it serves, and that it is alive.
type Replica struct {
	Client client.Client
	Clock  clock.Clock
	Log    logr.Logger
	// Name is new for each process. Group is the provider's API group.
	Namespace, Name, Group string
	Shard                  Shard

	others atomic.Pointer[[]Shard]
	// peers names the other shards' replicas at the last survey. It and started are Run's alone.
	peers   []string
	started time.Time
}

func (r *Replica) key(process string) types.NamespacedName {
	return types.NamespacedName{Namespace: r.Namespace, Name: "terrakind-replica-" + process}
}

func (r *Replica) alive(ctx context.Context, op lifecycle.Operation) (bool, error) {
	var lease coordinationv1.Lease
	err := r.Client.Get(ctx, r.key(op.Process), &lease)
	if client.IgnoreNotFound(err) != nil {
		return false, fmt.Errorf("cannot tell whether another replica's %s is still running: %w", strings.ToLower(string(op.Action)), err)
	}
	return r.Clock.Since(op.Started) < silence || r.renewedWithin(lease, silence), nil
}

func (r *Replica) renewedWithin(lease coordinationv1.Lease, limit time.Duration) bool {
	return lease.Spec.RenewTime != nil && r.Clock.Since(lease.Spec.RenewTime.Time) < limit
}

// Overlap returns another shard that has an object of this one's.
func (r *Replica) Overlap(namespace string, set labels.Set) (Shard, bool) {
	if others := r.others.Load(); others != nil {
		for _, other := range *others {
			if other.Has(namespace, set) {
				return other, true
			}
		}
	}
	return Shard{}, false
}

// Run keeps the Lease until ctx ends, and then removes it. busy reports whether an operation is running.
func (r *Replica) Run(ctx context.Context, busy func() bool, othersChanged func()) {
	key := r.key(r.Name)
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{
		Namespace: key.Namespace, Name: key.Name, Labels: map[string]string{replicaLabel: r.Group},
		Annotations: map[string]string{namespacesAnnotation: strings.Join(r.Shard.Namespaces, ","), selectorAnnotation: r.Shard.Selector},
	}}
	r.started = r.Clock.Now()
	var renewed, surveyed time.Time
	for ctx.Err() == nil {
		if busy() || r.Clock.Since(renewed) >= idleBeat {
			if err := r.renew(ctx, lease.DeepCopy()); err == nil {
				renewed = r.Clock.Now()
			} else if ctx.Err() == nil {
				r.Log.Error(err, "Cannot renew this replica's Lease")
			}
		}
		if r.Clock.Since(surveyed) >= peersEvery {
			surveyed = r.Clock.Now()
			if newcomer := r.survey(ctx, othersChanged); newcomer {
				// It cannot tell an idle replica from a dead one until that renews its Lease.
				renewed = time.Time{}
			}
		}
		select {
		case <-ctx.Done():
		case <-r.Clock.After(beat):
		}
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = r.Client.Delete(last, lease) // Another replica removes it once it is old.
}

func (r *Replica) renew(ctx context.Context, lease *coordinationv1.Lease) error {
	ctx, cancel := context.WithTimeout(ctx, silence)
	defer cancel()
	lease.Spec = coordinationv1.LeaseSpec{HolderIdentity: &r.Name, RenewTime: new(metav1.NewMicroTime(r.Clock.Now()))}
	err := r.Client.Patch(ctx, lease, client.Merge)
	if kerrors.IsNotFound(err) {
		return r.Client.Create(ctx, lease)
	}
	return err
}

// survey notes the other shards that run, and reports whether one has a new replica. It removes the Leases of dead replicas.
func (r *Replica) survey(ctx context.Context, othersChanged func()) (newcomer bool) {
	ctx, cancel := context.WithTimeout(ctx, beat)
	defer cancel()
	var leases coordinationv1.LeaseList
	// Any recent version will do, which the API server has in memory.
	if r.Client.List(ctx, &leases, client.InNamespace(r.Namespace), client.MatchingLabels{replicaLabel: r.Group}, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}}) != nil {
		return false
	}
	others, peers := []Shard{}, []string{}
	for _, lease := range leases.Items {
		shard := Shard{Namespaces: strings.FieldsFunc(lease.Annotations[namespacesAnnotation], func(r rune) bool { return r == ',' }), Selector: lease.Annotations[selectorAnnotation]}
		if !r.renewedWithin(lease, idleSilence) {
			_ = r.Client.Delete(ctx, &lease) // The next survey tries again.
		} else if shard.String() != r.Shard.String() {
			peers, newcomer = append(peers, lease.Name), newcomer || !slices.Contains(r.peers, lease.Name)
			// A predecessor with other flags leaves its Lease behind if it is killed, or loses its rights in an upgrade.
			if lease.Spec.RenewTime.After(r.started) {
				others = append(others, shard)
			}
		}
	}
	r.peers = peers
	if was := r.others.Swap(&others); len(others) > 0 && (was == nil || fmt.Sprint(*was) != fmt.Sprint(others)) {
		othersChanged()
	}
	return newcomer
}
