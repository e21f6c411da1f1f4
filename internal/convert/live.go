package convert

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/internal/naming"
)

// A Live is an object of a cluster, converted.
type Live struct {
	Object *unstructured.Unstructured
	// Extra has the Secrets for values that the old object had in its spec.
	Extra   []*unstructured.Unstructured
	Secrets []SecretUse
	// Targets are the objects that it refers to by name.
	Targets []Identity
	// Kind is nil for a ProviderConfig.
	Kind   *generator.APIKind
	Naming naming.Scheme
	// Err says why it cannot be converted. The other fields are then unset.
	Err error
}

// Objects converts managed resources and ProviderConfigs that were read from a cluster.
func (c *Converter) Objects(ctx context.Context, objects []*unstructured.Unstructured) ([]Live, error) {
	known, trees := newNeighbours(), make([]*yaml.Node, len(objects))
	for i, o := range objects {
		trees[i] = &yaml.Node{}
		if err := errors.Join(trees[i].Encode(o.Object), c.meet(ctx, known, trees[i])); err != nil {
			return nil, err
		}
	}
	converted := make([]Live, len(objects))
	for i, tree := range trees {
		converted[i] = c.live(ctx, tree, known)
	}
	return converted, nil
}

func (c *Converter) live(ctx context.Context, tree *yaml.Node, known *neighbours) Live {
	var live Live
	log, trees := &report{}, []*yaml.Node{tree}
	switch from, foreign := c.originOf(identify(tree).GroupVersionKind); {
	case !foreign:
		return Live{Err: errors.New("its provider is not one whose objects can be converted")}
	case from.handWritten:
		return Live{Err: errors.New("only upjet providers' objects can be moved; convert its manifest, and adopt the resource by its external name")}
	case IsConfig(from.kind):
		c.providerConfig(tree, from, log)
	default:
		if r := c.newResource(ctx, tree, from, known, log); r != nil {
			r.live = true
			r.convert()
			entry, _ := from.entry(r.kind)
			live = Live{Secrets: r.secrets, Targets: r.targets, Kind: r.kind, Naming: naming.New(r.kind.NameArgument, r.kind.IDTemplate, entry.ExternalName)}
			trees = append(trees, r.extra...)
		}
	}
	if err := log.err(); err != nil {
		return Live{Err: err}
	}
	for _, tree := range trees {
		object := &unstructured.Unstructured{}
		if err := json.Unmarshal(appendJSON(nil, tree), object); err != nil {
			return Live{Err: err}
		}
		live.Extra = append(live.Extra, object)
	}
	live.Object, live.Extra = live.Extra[0], live.Extra[1:]
	return live
}

// err joins the problems of an object that has no file.
func (r *report) err() error {
	var problems []string
	for _, remark := range r.remarks {
		if remark.Problem {
			problems = append(problems, strings.TrimLeft(remark.Text, ":, "))
		}
	}
	if problems == nil {
		return nil
	}
	return errors.New(strings.Join(problems, ", and "))
}

// A LiveComposition is a Composition of a cluster, converted.
type LiveComposition struct {
	// Name is the new one, or the old one if it needs no change. It is set beside Err too.
	Name   string
	Object *unstructured.Unstructured
	Err    error
}

// Compositions converts those of a composite and of the composites below it. namespace stands in for that of the Options.
func (c *Converter) Compositions(ctx context.Context, compositions []*unstructured.Unstructured, namespace string) []LiveComposition {
	own := *c
	own.Namespace = namespace
	converted, trees := make([]LiveComposition, len(compositions)), make([]*yaml.Node, len(compositions))
	for i, o := range compositions {
		trees[i] = &yaml.Node{}
		converted[i] = LiveComposition{Name: o.GetName(), Object: &unstructured.Unstructured{}, Err: trees[i].Encode(o.Object)}
	}
	renamed := own.findRenames(trees)
	for i, tree := range trees {
		log, result := &report{}, &converted[i]
		if own.composition(ctx, tree, renamed, log) || log.failed() {
			result.Name += nameSuffix
		}
		result.Err = errors.Join(result.Err, log.err(), json.Unmarshal(appendJSON(nil, tree), result.Object))
	}
	return converted
}

// ConfigKinds returns the kind of the ProviderConfig that a resource of the old provider names by that kind, and ours for it.
func (c *Converter) ConfigKinds(resource schema.GroupVersionKind, kind string) (old, ours schema.GroupKind) {
	from, _ := c.originOf(resource)
	old = schema.GroupKind{Group: strings.TrimPrefix(resource.Group, from.service+"."), Kind: kind}
	if !from.namespaced {
		old.Kind = "ProviderConfig"
	}
	return old, schema.GroupKind{Group: from.group(), Kind: kind}
}
