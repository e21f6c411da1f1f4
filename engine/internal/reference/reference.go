// Package reference fills a spec's fields from the resources that its xRef and
// xSelector fields name.
//
// It resolves every reference each time, so a changed target or selector is
// followed. It never looks outside the resource's own namespace.
package reference

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/terrakind/terrakind/engine/kind"
)

// A Finder looks up resources in the namespace of the one that is being resolved.
type Finder interface {
	// Kind returns the Kubernetes kind of a Terraform resource.
	Kind(resource string) string
	// Get returns nil if there is no such resource.
	Get(ctx context.Context, resource, name string) (*Candidate, error)
	// List returns the resources that have the labels, oldest first.
	List(ctx context.Context, resource string, labels map[string]string) ([]*Candidate, error)
}

// A Candidate is a resource that a reference may point at.
type Candidate struct {
	Name string
	// Controller is the UID of its controlling owner.
	Controller string
	Ready      bool
	// Value reads a path of status.atProvider. It is nil if nothing is there.
	Value func(path string) any
}

// MissingError is the error for a target that may yet arrive.
type MissingError string

func (m MissingError) Error() string { return string(m) }

// A Resolver resolves the references of one resource.
type Resolver struct {
	Finder    Finder
	Namespace string
	// Controller is the UID of the resource's controlling owner.
	Controller string
	// Once leaves alone each field that already has a value.
	Once bool
	// Filled is told what references give, and knows what they gave.
	Filled *Filled
}

// Resolve writes values, and the refs that selectors chose, into spec. It
// returns a merge patch of what it changed, which is empty if nothing was.
func (r Resolver) Resolve(ctx context.Context, t *kind.Type, spec map[string]any, where string) (map[string]any, error) {
	patch := map[string]any{}
	for i := range t.Fields {
		f := &t.Fields[i]
		if f.Reference != nil {
			changed, err := r.field(ctx, f, spec, where)
			if err != nil {
				return nil, err
			}
			maps.Copy(patch, changed)
			continue
		}
		if spec[f.API] == nil {
			continue
		}
		inner, err := r.within(ctx, f.Type, spec[f.API], where+"."+f.API)
		if err != nil {
			return nil, err
		}
		if inner != nil {
			patch[f.API] = inner
		}
	}
	return patch, nil
}

// within resolves inside a value, and returns its patch or nil.
func (r Resolver) within(ctx context.Context, t *kind.Type, raw any, where string) (any, error) {
	switch raw := raw.(type) {
	case []any:
		var patch any
		for i := 0; t.Elem != nil && i < len(raw); i++ {
			inner, err := r.within(ctx, t.Elem, raw[i], where+"["+strconv.Itoa(i)+"]")
			if err != nil {
				return nil, err
			}
			if inner != nil {
				patch = WholeList(raw)
			}
		}
		return patch, nil
	case map[string]any:
		patch, err := r.withinMap(ctx, t, raw, where)
		if len(patch) == 0 {
			return nil, err
		}
		return patch, nil
	default:
		return nil, nil
	}
}

func (r Resolver) withinMap(ctx context.Context, t *kind.Type, raw map[string]any, where string) (map[string]any, error) {
	if t.Shape != kind.ShapeMap {
		// A list of at most one is shown as its item.
		if t.Elem != nil {
			t = t.Elem
		}
		return r.Resolve(ctx, t, raw, where)
	}
	patch := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(raw)) {
		inner, err := r.within(ctx, t.Elem, raw[key], fmt.Sprintf("%s[%q]", where, key))
		if err != nil {
			return nil, err
		}
		if inner != nil {
			patch[key] = inner
		}
	}
	return patch, nil
}

// A WholeList is in a patch because a reference inside one of its items changed.
type WholeList []any

// DropLists takes each WholeList out of a patch. Whoever writes such a list
// owns all of it, and would fight with a composition that writes it too.
func DropLists(patch map[string]any) {
	maps.DeleteFunc(patch, func(_ string, inner any) bool {
		if nested, ok := inner.(map[string]any); ok {
			DropLists(nested)
			return len(nested) == 0
		}
		_, whole := inner.(WholeList)
		return whole
	})
}
