package reference

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// A pointer is an xRef or an xSelector.
type pointer struct {
	xpv2.NamespacedSelector

	Name string `json:"name,omitempty"`
	Kind string `json:"kind,omitempty"`
}

func (p pointer) optional() bool { return p.Policy.IsResolutionPolicyOptional() }

// once is true only if the user wrote IfNotPresent, although Crossplane has that as the default.
func (p pointer) once() bool {
	return p.Policy != nil && p.Policy.Resolve != nil && !p.Policy.IsResolvePolicyAlways()
}

// field brings one referable field of parent up to date, and returns the entries that changed. A nil one was removed.
func (r Resolver) field(ctx context.Context, f *kind.Field, parent map[string]any, where string) (map[string]any, error) {
	changed, steps := map[string]any{}, causes(f)
	for _, step := range steps {
		if given(parent[step.cause]) {
			continue
		}
		left, err := r.Filled.leftBehind(where+"."+step.effect, parent[step.effect])
		if err != nil {
			return nil, err
		}
		if left {
			changed[step.effect] = nil
			delete(parent, step.effect)
		}
	}
	if !given(parent[f.Reference.Ref]) && !given(parent[f.Reference.Selector]) {
		return changed, nil
	}
	resolved, err := r.resolve(ctx, f, parent, where)
	if err != nil {
		return nil, err
	}
	maps.Copy(parent, resolved)
	maps.Copy(changed, resolved)
	for _, step := range steps {
		if given(parent[step.cause]) {
			r.Filled.note(where+"."+step.effect, parent[step.effect])
		}
	}
	return changed, nil
}

// A step is one field filling in another.
type step struct{ cause, effect string }

// causes says that a selector gives the ref, and the ref the value.
func causes(f *kind.Field) []step {
	return []step{{f.Reference.Selector, f.Reference.Ref}, {f.Reference.Ref, f.API}}
}

func given(pointer any) bool {
	list, isList := pointer.([]any)
	return pointer != nil && (!isList || len(list) > 0)
}

// resolve returns the entries of parent that its ref or selector changes.
func (r Resolver) resolve(ctx context.Context, f *kind.Field, parent map[string]any, where string) (map[string]any, error) {
	refName, selectorName, many := f.Reference.Ref, f.Reference.Selector, f.Type.Elem != nil
	var refs []pointer
	var selector *pointer
	if err := errors.Join(value.Recode(asList(parent[refName]), &refs), value.Recode(parent[selectorName], &selector)); err != nil {
		return nil, fmt.Errorf("%s.%s: %w", where, refName, err)
	}
	if parent[f.API] != nil && (r.Once || slices.ContainsFunc(refs, pointer.once) || (selector != nil && selector.once())) {
		return nil, nil
	}

	changed, where := map[string]any{}, where+"."
	if selector != nil {
		where += selectorName
		chosen, err := r.choose(ctx, f, *selector, refs, where)
		if err != nil || len(chosen) == 0 {
			return nil, err
		}
		if !reflect.DeepEqual(chosen, refs) {
			// It goes into the spec, which one reconcile may resolve again.
			var plain any
			if err := value.Recode(oneOrAll(chosen, many), &plain); err != nil {
				return nil, err
			}
			refs, changed[refName] = chosen, plain
		}
	} else {
		where += refName
	}
	values, err := r.values(ctx, f, refs, parent[f.API] != nil, where)
	if err != nil {
		return nil, err
	}
	if resolved := oneOrAll(values, many); len(values) > 0 && !reflect.DeepEqual(resolved, parent[f.API]) {
		changed[f.API] = resolved
	}
	return changed, nil
}

// choose keeps the earlier choices that still match, in their order, and then adds the other matches.
func (r Resolver) choose(ctx context.Context, f *kind.Field, selector pointer, earlier []pointer, where string) ([]pointer, error) {
	target, err := r.target(f, selector, where)
	if err != nil {
		return nil, err
	}
	namespace := r.key(selector).Namespace
	candidates, err := r.Finder.List(ctx, target.Resource, namespace, selector.MatchLabels)
	if err != nil {
		return nil, err
	}
	var matching []string
	for _, c := range candidates {
		if selector.MatchControllerRef == nil || !*selector.MatchControllerRef || (c.Controller != "" && c.Controller == r.Controller) {
			matching = append(matching, c.Node.Key.Name)
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(earlier), func(ref pointer) bool {
		return ref.Kind != selector.Kind || r.key(ref).Namespace != namespace || !slices.Contains(matching, ref.Name) && !r.withdrawn(ctx, target, ref)
	})
	for _, name := range matching {
		if !slices.ContainsFunc(chosen, func(ref pointer) bool { return ref.Name == name }) {
			chosen = append(chosen, pointer{Name: name, Kind: selector.Kind, NamespacedSelector: xpv2.NamespacedSelector{Namespace: selector.Namespace}})
		}
	}
	switch {
	case len(chosen) == 0 && !selector.optional():
		missing := fmt.Sprintf("a %s that matches %s (%s)", r.Finder.Kind(target.Resource), where, describe(selector))
		if namespace != r.Namespace {
			missing += fmt.Sprintf(" to exist in namespace %q and be shared; %s", namespace, howToShare(r.Namespace))
		}
		return nil, MissingError(missing)
	case len(chosen) > 1 && f.Type.Elem == nil:
		return chosen[:1], nil
	default:
		return chosen, nil
	}
}

// withdrawn reports whether a choice in another namespace can no longer be seen. It is then kept and
// awaited, since choosing again would let the owner of one annotation change another tenant's resource.
func (r Resolver) withdrawn(ctx context.Context, target kind.Target, ref pointer) bool {
	if r.key(ref).Namespace == r.Namespace {
		return false
	}
	found, _ := r.Finder.Get(ctx, target.Resource, r.key(ref)) // Reading its value reports the error.
	return found == nil
}

func (r Resolver) key(p pointer) types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(p.Namespace, r.Namespace), Name: p.Name}
}

func describe(selector pointer) string {
	var terms []string
	if len(selector.MatchLabels) > 0 {
		terms = append(terms, labels.FormatLabels(selector.MatchLabels))
	}
	if selector.MatchControllerRef != nil && *selector.MatchControllerRef {
		terms = append(terms, "same controller")
	}
	if terms == nil {
		return "any labels"
	}
	return strings.Join(terms, ", ")
}

// values returns none if the field must stay as it is.
func (r Resolver) values(ctx context.Context, f *kind.Field, refs []pointer, filled bool, where string) (values []any, problem error) {
	keep := false
	for _, ref := range refs {
		resolved, err := r.value(ctx, f, ref, where)
		if errors.As(err, new(MissingError)) && ref.optional() {
			// Withdrawing a share takes nothing out of a list.
			keep = keep || (filled && r.key(ref).Namespace != r.Namespace)
			continue
		}
		values, problem = append(values, resolved), cmp.Or(problem, err)
	}
	if keep {
		return nil, problem
	}
	return values, problem
}

// valueAt is nil for a path that leads nowhere, which is awaited like a value that is not there yet.
func valueAt(attributes any, path string) any {
	segments, _ := fieldpath.Parse(path) // The generator wrote it.
	for i := range segments {
		if _, unknown := attributes.(value.Unknown); unknown {
			break
		}
		attributes, _ = fieldpath.Pave(map[string]any{"at": attributes}).GetValue(fieldpath.Segments{fieldpath.Field("at"), segments[i]}.String())
	}
	return attributes
}

func (r Resolver) value(ctx context.Context, f *kind.Field, ref pointer, where string) (any, error) {
	target, err := r.target(f, ref, where)
	if err != nil {
		return nil, err
	}
	key := r.key(ref)
	found, err := r.Finder.Get(ctx, target.Resource, key)
	if err != nil {
		return nil, err
	}
	if err := Await(found, r.Finder.Kind(target.Resource), key.Namespace, key.Name, r.Namespace, where); err != nil {
		if r.Await != nil && !ref.optional() {
			r.Await(found)
		}
		return nil, err
	}
	if r.Found != nil {
		r.Found(f, func(path string) any { return valueAt(found.Attributes(), path) })
	}
	resolved := valueAt(found.Attributes(), target.Path)
	if resolved == nil {
		return nil, MissingError(fmt.Sprintf("%s to have status.atProvider.%s, for %s", found.Node.SeenFrom(r.Namespace), target.Path, where))
	}
	if _, unknown := resolved.(value.Unknown); unknown {
		return resolved, nil
	}
	// An ID may be a number on one side and a string on the other.
	text, leaf := fmt.Sprint(resolved), f.Type
	if leaf.Elem != nil {
		leaf = leaf.Elem
	}
	if leaf.Shape != kind.ShapeNumber {
		return text, nil
	}
	if _, err := json.Number(text).Float64(); err != nil {
		return nil, fmt.Errorf("%s needs a number, and status.atProvider.%s of %q is %q", where, target.Path, ref.Name, text)
	}
	return json.Number(text), nil
}

func (r Resolver) target(f *kind.Field, p pointer, where string) (kind.Target, error) {
	if p.Namespace != "" && validation.IsDNS1123Label(p.Namespace) != nil {
		return kind.Target{}, fmt.Errorf("%s names %q, which no namespace can be called", where, p.Namespace)
	}
	var kinds []string
	for _, target := range f.Reference.Targets {
		if kinds = append(kinds, r.Finder.Kind(target.Resource)); p.Kind == "" || p.Kind == kinds[len(kinds)-1] {
			return target, nil
		}
	}
	return kind.Target{}, fmt.Errorf("%s cannot refer to a %s; use one of %s", where, p.Kind, strings.Join(kinds, ", "))
}

func asList(raw any) any {
	if one, ok := raw.(map[string]any); ok {
		return []any{one}
	}
	return raw
}

func oneOrAll[T any](items []T, all bool) any {
	if all || len(items) == 0 {
		return items
	}
	return items[0]
}
