package inputs

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reference"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

const (
	// ResolvedAnnotation lists the fields that references have filled in, each with a digest of the value.
	ResolvedAnnotation = "terrakind.io/resolved"
	// InListsAnnotation has what the references inside lists gave, which is not written into the spec.
	InListsAnnotation = "terrakind.io/resolved-in-lists"
)

// resolveReferences fills in the spec, and writes what changed back in one patch.
func (r *Resolver) resolveReferences(ctx context.Context, exists bool) error {
	o := r.object
	filled := &reference.Filled{SetByUser: func(path string) (bool, error) { return r.setByUser(ctx, path) }}
	_ = json.Unmarshal([]byte(o.GetAnnotations()[ResolvedAnnotation]), &filled.Digests) // With a damaged one, values stay as a user's do.
	inLists := reference.DecodeInLists(o.GetAnnotations()[InListsAnnotation])
	resolver := reference.Resolver{Finder: r.targets, Namespace: o.GetNamespace(), Filled: filled, InLists: inLists, Await: r.await, Found: r.noteContent}
	if owner := metav1.GetControllerOfNoCopy(o); owner != nil {
		resolver.Controller = string(owner.UID)
	}
	changed := map[string]any{}
	var problem error
	for _, section := range []string{ForProvider, InitProvider} {
		// Once the resource exists, nothing waits for initProvider.
		past := section == InitProvider && exists
		if resolver.Once = section == InitProvider; resolver.Once {
			resolver.Found = nil
		}
		if past {
			resolver.Await = nil
		}
		resolved, err := resolver.Resolve(ctx, r.kind.APIType(), o.Section(section), "spec."+section)
		if missing := reference.MissingError(""); errors.As(err, &missing) {
			err = lifecycle.WaitingFor("%s", missing)
		}
		if !past {
			problem = worst(problem, err)
		}
		if len(resolved) > 0 {
			changed[section] = resolved
		}
	}
	if problem != nil {
		return problem
	}
	return r.store(ctx, changed, map[string]string{ResolvedAnnotation: filled.Encode(), InListsAnnotation: inLists.Encode()})
}

// noteContent keeps what changes with the content that the kind follows.
func (r *Resolver) noteContent(f *kind.Field, at func(path string) any) {
	if t := r.kind.Trigger; t != nil && f == r.kind.APIType().Field(t.Reference) {
		switch content := at(t.Path).(type) {
		case string:
			r.content = content
		case value.Unknown:
			r.content = "(known after apply)"
		}
	}
}

// store patches the object, if that changes it.
func (r *Resolver) store(ctx context.Context, spec map[string]any, annotations map[string]string) error {
	maps.DeleteFunc(annotations, func(key, text string) bool { return r.object.GetAnnotations()[key] == text })
	if len(spec)+len(annotations) == 0 || meta.WasDeleted(r.object) {
		return nil
	}
	return r.object.PatchSpec(ctx, spec, annotations)
}

// setByUser tells a value that a reference left behind from the same value, written in the reference's place.
func (r *Resolver) setByUser(ctx context.Context, path string) (bool, error) {
	var applied map[string]any
	if json.Unmarshal([]byte(r.object.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), &applied) == nil {
		if given, _ := fieldpath.Pave(applied).GetValue(path); given != nil {
			return true, nil
		}
	}
	live, err := r.object.Metadata(ctx)
	if err != nil || strings.Contains(path, "[") {
		// The key of a map is not spelled so in the managed fields.
		return false, err
	}
	owned := "f:" + strings.ReplaceAll(path, ".", ".f:")
	for _, entry := range live.ManagedFields {
		var fields map[string]any
		if entry.Operation != metav1.ManagedFieldsOperationApply || entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.Raw, &fields) != nil {
			continue
		}
		if given, _ := fieldpath.Pave(fields).GetValue(owned); given != nil {
			return true, nil
		}
	}
	return false, nil
}
