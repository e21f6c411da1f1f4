package inputs

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reference"
)

const (
	// ResolvedAnnotation lists the fields that references have filled in, each with a digest of the value.
	ResolvedAnnotation = "terrakind.io/resolved"
)

// resolveReferences fills in the spec, and writes what changed back in one patch.
func (r *Resolver) resolveReferences(ctx context.Context, exists bool) error {
	o := r.object
	was := o.GetAnnotations()[ResolvedAnnotation]
	filled := &reference.Filled{SetByUser: func(path string) (bool, error) { return r.setByUser(ctx, path) }}
	_ = json.Unmarshal([]byte(was), &filled.Digests) // With a damaged one, values stay as a user's do.
	resolver := reference.Resolver{Finder: r.finder, Namespace: o.GetNamespace(), Filled: filled}
	owner := metav1.GetControllerOfNoCopy(o)
	if owner != nil {
		resolver.Controller = string(owner.UID)
	}
	changed := map[string]any{}
	for _, section := range []string{ForProvider, InitProvider} {
		resolver.Once = section == InitProvider
		resolved, err := resolver.Resolve(ctx, r.kind.Schema, o.Section(section), "spec."+section)
		if missing := reference.MissingError(""); errors.As(err, &missing) {
			err = lifecycle.WaitingFor("%s", missing)
		}
		if err != nil && (section == ForProvider || !exists) {
			return err
		}
		if owner != nil {
			reference.DropLists(resolved)
		}
		if len(resolved) > 0 {
			changed[section] = resolved
		}
	}
	now := filled.Encode()
	if (len(changed) == 0 && now == was) || meta.WasDeleted(o) {
		return nil
	}
	return o.PatchSpec(ctx, changed, map[string]string{ResolvedAnnotation: now})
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
		// Whoever edits a list owns all of it, so that says nothing about its items.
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
