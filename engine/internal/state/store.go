// Package state keeps each resource's record in a Secret, and its claims in
// Leases, in the provider's own namespace, where tenants cannot reach them.
package state

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

const (
	secretType = "terrakind.io/state"
	namePrefix = "terrakind-state-"
	// format is the version of the Secret's content.
	format = "1"

	formatKey = "format"
	plainKey  = "record.json"
	// A record above compressAbove bytes is stored under gzipKey, since a Secret holds only 1 MiB.
	gzipKey       = "record.json.gz"
	compressAbove = 256 << 10
	maxRecord     = 64 << 20

	// ownerAnnotation names the object, on a state Secret and on a claim.
	ownerAnnotation = "terrakind.io/owner"
	// finalizedAnnotation has the version of the object that got our finalizer.
	finalizedAnnotation = "terrakind.io/finalized-at-version"
	// claimsLabel marks a state Secret whose record lists its claims.
	claimsLabel = "terrakind.io/claims"
)

// A Store reads and writes records and claims. Its client must not be a cached one.
type Store struct {
	Client    client.Client
	Namespace string
	// MoveFrom is a namespace from which records are taken over.
	MoveFrom string
	Clock    clock.PassiveClock
	// Inspect looks up the object that an owner's name and UID stand for.
	Inspect func(ctx context.Context, owner string, uid types.UID) (Holder, error)

	// elsewhere has the namespace of each record that is in another, and unclaimed the
	// records from before there were claims. Both are as Survey found them.
	elsewhere map[types.UID]string
	unclaimed map[resourceID][]unclaimed
}

// Key names the Secret of the resource with that UID.
func (s *Store) Key(uid types.UID) types.NamespacedName {
	return types.NamespacedName{Namespace: s.Namespace, Name: namePrefix + string(uid)}
}

// UID is the reverse of Key. It is empty for any other Secret.
func (s *Store) UID(secret types.NamespacedName) types.UID {
	if uid, ok := strings.CutPrefix(secret.Name, namePrefix); ok && secret.Namespace == s.Namespace {
		return types.UID(uid)
	}
	return ""
}

// list returns the metadata of the state Secrets in a namespace, or in all.
func (s *Store) list(ctx context.Context, namespace string) ([]metav1.PartialObjectMetadata, error) {
	var secrets metav1.PartialObjectMetadataList
	secrets.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("SecretList"))
	if err := s.Client.List(ctx, &secrets, client.InNamespace(namespace), client.MatchingFields{"type": secretType}); err != nil {
		return nil, fmt.Errorf("cannot list the state Secrets: %w", err)
	}
	return secrets.Items, nil
}

func (s *Store) remove(ctx context.Context, key types.NamespacedName) error {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	if err := client.IgnoreNotFound(s.Client.Delete(ctx, secret)); err != nil {
		return fmt.Errorf("cannot delete the state Secret %s: %w", key, err)
	}
	return nil
}

func encode(r lifecycle.Record) (map[string][]byte, error) {
	text, err := json.Marshal(r)
	if err != nil || len(text) <= compressAbove {
		return map[string][]byte{formatKey: []byte(format), plainKey: text}, err
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err = writer.Write(text)
	err = errors.Join(err, writer.Close())
	return map[string][]byte{formatKey: []byte(format), gzipKey: packed.Bytes()}, err
}

func decode(data map[string][]byte) (lifecycle.Record, error) {
	if found := string(data[formatKey]); found != format {
		return lifecycle.Record{}, lifecycle.Errorf(lifecycle.Refused, "it has format %q and this release reads %q; run the release that wrote it, or delete it to have the resource imported again", found, format)
	}
	var source io.Reader = bytes.NewReader(data[plainKey])
	var err error
	if packed, ok := data[gzipKey]; ok {
		source, err = gzip.NewReader(bytes.NewReader(packed))
	}
	var r lifecycle.Record
	if err != nil || json.NewDecoder(io.LimitReader(source, maxRecord)).Decode(&r) != nil {
		// The parser's message could quote a secret.
		return lifecycle.Record{}, lifecycle.Errorf(lifecycle.Refused, "its record is damaged; restore it, or delete it to have the resource imported again")
	}
	return r, nil
}
