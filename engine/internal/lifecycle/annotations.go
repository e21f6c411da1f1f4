package lifecycle

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The annotations that Crossplane defines for a managed resource.
const (
	ExternalNameAnnotation    = "crossplane.io/external-name"
	CreatePendingAnnotation   = "crossplane.io/external-create-pending"
	createSucceededAnnotation = "crossplane.io/external-create-succeeded"
	createFailedAnnotation    = "crossplane.io/external-create-failed"
)

const (
	// GivenNameAnnotation and actualNameAnnotation say that an external name which the user
	// gave now stands for another. The record knows that too, but a restore from backup has no record.
	GivenNameAnnotation  = "terrakind.io/given-external-name"
	actualNameAnnotation = "terrakind.io/actual-external-name"

	// OwnerTag is the key of the tag by which a create that was cut off is found again.
	OwnerTag = "terrakind-owner"
	// OwnerTagAnnotation has its value, for when the record is lost.
	OwnerTagAnnotation = "terrakind.io/owner-tag"
	// priorNameAnnotation has, while a create is open, the external name from before it. That is no sign of its outcome.
	priorNameAnnotation = "terrakind.io/external-name-before-create"
)

// ExternalName is the name of the cloud resource that the object stands for, if any.
func (f *Facts) ExternalName() string {
	r, annotations := &f.Record, f.Object.Annotations
	switch name := annotations[ExternalNameAnnotation]; {
	case name == "" || slices.Contains(r.Aliases, name):
		return r.Name
	case name != r.Name && name == annotations[GivenNameAnnotation] && annotations[actualNameAnnotation] != "":
		return annotations[actualNameAnnotation]
	default:
		return name
	}
}

// rename gives the record a new external name. annotation is the one that the object has.
func (f *Facts) rename(name, annotation string) {
	r := &f.Record
	// The first alias is the user's own, and the last what the annotation may still say.
	var aliases []string
	for _, alias := range slices.Concat(r.Aliases[:min(1, len(r.Aliases))], []string{annotation, r.Name}) {
		if alias != "" && alias != name && !slices.Contains(aliases, alias) {
			aliases = append(aliases, alias)
		}
	}
	r.Name, r.Aliases = name, aliases
}

// recallAlias serves a record that was lost: a GitOps tool may still put back the given name, which stood for this one.
func (f *Facts) recallAlias(name string) {
	if a := f.Object.Annotations; len(f.Record.Aliases) == 0 && a[GivenNameAnnotation] != "" && name != "" && a[actualNameAnnotation] == name {
		f.Record.Aliases = []string{a[GivenNameAnnotation]}
	}
}

// OwnerTag returns the tag for the next create. It stays the same until one has made a resource.
func (f *Facts) OwnerTag() string {
	return tagFor(f.Record.Digest([]byte("tag"+strconv.Itoa(f.Record.Applied))), f.Object.Name)
}

func tagFor(random, object string) string {
	sum := sha256.Sum256([]byte(random + " " + object))
	return random + "-" + hex.EncodeToString(sum[:8])
}

func tagBelongsTo(tag, object string) bool {
	random, _, _ := strings.Cut(tag, "-")
	return tag == tagFor(random, object)
}

// showsOwnTag needs an intent. It is false if the annotation was stripped, or a copy's source has put back the original's.
func (f *Facts) showsOwnTag() bool {
	tag := f.Object.Annotations[OwnerTagAnnotation]
	return tag != "" && (tag == f.Record.Intent.Tag || tagBelongsTo(tag, f.Object.Name))
}

// Annotations returns those that must change for the object to agree with the record. An empty one is removed.
func Annotations(f Facts) map[string]string {
	r, have := &f.Record, f.Object.Annotations
	var changes map[string]string
	want := func(key, text string) {
		if have[key] == text {
			return
		}
		if changes == nil {
			changes = map[string]string{}
		}
		changes[key] = text
	}
	f.nameAnnotations(want)
	switch open := have[CreatePendingAnnotation] != "" && have[createSucceededAnnotation] == "" && have[createFailedAnnotation] == ""; {
	case r.Intent != nil && r.Operation != nil:
		want(CreatePendingAnnotation, r.Intent.Started.Format(time.RFC3339))
		want(OwnerTagAnnotation, f.OwnerTag())
		want(priorNameAnnotation, r.priorName())
		want(createSucceededAnnotation, "")
		want(createFailedAnnotation, "")
	case r.Intent != nil && (!f.showsOwnTag() || (have[CreatePendingAnnotation] == "" && !r.Intent.Asked)):
		want(CreatePendingAnnotation, r.Intent.Started.Format(time.RFC3339))
		want(OwnerTagAnnotation, cmp.Or(r.Intent.Tag, f.OwnerTag()))
		want(priorNameAnnotation, r.priorName())
	case open && createdUnclaimed(&f):
		// The create stays open until the external name stands in for it.
	case open && f.successorAnnounced():
		// Another replica is about to store the intent.
	case open && r.Intent == nil && r.Exists():
		want(createSucceededAnnotation, f.Now.UTC().Format(time.RFC3339))
		want(priorNameAnnotation, "")
	case open && r.Intent == nil && r.Last.Error != nil:
		want(createFailedAnnotation, f.Now.UTC().Format(time.RFC3339))
		want(priorNameAnnotation, "")
	}
	return changes
}

// successorAnnounced reports whether the annotations tell of a create that has only just begun, and that the record has not counted.
func (f *Facts) successorAnnounced() bool {
	r, a := &f.Record, f.Object.Annotations
	started, _ := time.Parse(time.RFC3339, a[CreatePendingAnnotation]) // Any other text counts as long ago.
	return r.Exists() && r.Last.Error == nil && a[OwnerTagAnnotation] == f.OwnerTag() && f.Now.Before(started.Add(settleTime))
}

// priorName needs an intent. The name of a deposed resource may reach the object only together with that.
func (r *Record) priorName() string {
	if r.Deposed != nil {
		return r.Deposed.Name
	}
	return r.Intent.Annotation
}

func (f *Facts) nameAnnotations(want func(key, text string)) {
	r, have := &f.Record, f.Object.Annotations
	if r.Name == "" || nameChanged(f) || createdUnclaimed(f) {
		return
	}
	if len(r.Aliases) == 0 {
		want(ExternalNameAnnotation, r.Name)
		want(GivenNameAnnotation, "")
		want(actualNameAnnotation, "")
		return
	}
	want(GivenNameAnnotation, r.Aliases[0])
	want(actualNameAnnotation, r.Name)
	// We set it once. Whoever put the alias back would only do so again.
	if have[actualNameAnnotation] != r.Name || have[ExternalNameAnnotation] == "" {
		want(ExternalNameAnnotation, r.Name)
	}
}
