package watch

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	kwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// evictEvery is how long a Secret that nothing reads stays in memory, at least.
const evictEvery = time.Hour

// Secrets holds the Secrets that were asked for. It follows the names and
// versions of all others without storing them, to learn when one of its own is outdated.
type Secrets struct {
	// Reader must not be a cached one.
	Reader   client.Reader
	Metadata metadata.Interface
	// OnChange is told of each Secret that was asked for and has changed since.
	OnChange func(types.NamespacedName)
	// OnVersion is told of every version of every Secret, which is "" for a deleted one.
	OnVersion func(name types.NamespacedName, version string)

	mu   sync.Mutex
	held map[types.NamespacedName]*held
}

type held struct {
	// secret is nil if there is none, and loaded false until that is known.
	secret       *corev1.Secret
	loaded, used bool
}

func (h *held) version() string {
	if h.secret == nil {
		return ""
	}
	return h.secret.ResourceVersion
}

// Get returns a Secret that the caller must not change, or nil if there is none.
func (s *Secrets) Get(ctx context.Context, key types.NamespacedName) (*corev1.Secret, error) {
	s.mu.Lock()
	entry := s.entry(key)
	secret, loaded := entry.secret, entry.loaded
	s.mu.Unlock()
	if loaded {
		return secret, nil
	}
	secret = &corev1.Secret{}
	if err := s.Reader.Get(ctx, key, secret); kerrors.IsNotFound(err) {
		secret = nil
	} else if err != nil {
		return nil, err
	} else {
		secret.ManagedFields = nil
	}
	// A change in the meantime took the entry out of the map, so this cannot keep an old version.
	s.mu.Lock()
	defer s.mu.Unlock()
	entry.secret, entry.loaded = secret, true
	return secret, nil
}

// Wrote keeps the result of our own write, which then wakes nobody.
func (s *Secrets) Wrote(secret *corev1.Secret) {
	secret = secret.DeepCopy()
	secret.ManagedFields = nil
	s.mu.Lock()
	defer s.mu.Unlock()
	// With no entry, the watch is ahead of us, and may have seen a later version too.
	if key := client.ObjectKeyFromObject(secret); s.held[key] != nil {
		s.held[key] = &held{secret: secret, loaded: true, used: true}
	}
}

// Forget has a Secret read again, after we have deleted it.
func (s *Secrets) Forget(key types.NamespacedName) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.held, key)
}

func (s *Secrets) entry(key types.NamespacedName) *held {
	if s.held == nil {
		s.held = map[types.NamespacedName]*held{}
	}
	if s.held[key] == nil {
		s.held[key] = &held{}
	}
	s.held[key].used = true
	return s.held[key]
}

// Start follows the cluster's Secrets until ctx ends.
func (s *Secrets) Start(ctx context.Context) error {
	all := s.Metadata.Resource(corev1.SchemeGroupVersion.WithResource("secrets"))
	source := &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) { return all.List(ctx, o) },
		WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (kwatch.Interface, error) {
			return all.Watch(ctx, o)
		},
	}
	go wait.UntilWithContext(ctx, s.evict, evictEvery)
	toolscache.NewReflector(source, &metav1.PartialObjectMetadata{}, follower{s}, 0).RunWithContext(ctx)
	return nil
}

// evict wakes any readers of what it drops, since only a Secret that is held wakes them later.
func (s *Secrets) evict(context.Context) {
	s.drop(func(_ types.NamespacedName, h *held) bool {
		unused := !h.used
		h.used = false
		return unused
	})
}

func (s *Secrets) drop(outdated func(types.NamespacedName, *held) bool) {
	var dropped []types.NamespacedName
	s.mu.Lock()
	for key, entry := range s.held {
		if outdated(key, entry) {
			delete(s.held, key)
			dropped = append(dropped, key)
		}
	}
	s.mu.Unlock()
	for _, key := range dropped {
		s.OnChange(key)
	}
}

// saw takes note that a Secret is now at version, which is "" if it is gone.
func (s *Secrets) saw(key types.NamespacedName, version string) {
	s.OnVersion(key, version)
	s.mu.Lock()
	entry := s.held[key]
	outdated := entry != nil && (!entry.loaded || entry.version() != version)
	if outdated {
		delete(s.held, key)
	}
	s.mu.Unlock()
	if outdated {
		s.OnChange(key)
	}
}

// follower is a reflector's store that stores nothing.
type follower struct {
	*Secrets
}

func identify(object any) (types.NamespacedName, string) {
	secret := object.(*metav1.PartialObjectMetadata) // The reflector checks the type.
	return client.ObjectKeyFromObject(secret), secret.ResourceVersion
}

func (f follower) Add(object any) error { return f.Update(object) }

func (f follower) Update(object any) error {
	f.saw(identify(object))
	return nil
}

func (f follower) Delete(object any) error {
	key, _ := identify(object)
	f.saw(key, "")
	return nil
}

func (f follower) Replace(objects []any, _ string) error {
	versions := make(map[types.NamespacedName]string, len(objects))
	for _, object := range objects {
		key, version := identify(object)
		versions[key] = version
		f.OnVersion(key, version)
	}
	f.drop(func(key types.NamespacedName, h *held) bool { return !h.loaded || h.version() != versions[key] })
	return nil
}

func (follower) Resync() error { return nil }
