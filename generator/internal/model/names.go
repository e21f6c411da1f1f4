package model

import (
	"fmt"
	"go/token"
	"regexp"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/types/name"

	"github.com/terrakind/terrakind/engine/kind"
)

// A scope hands out names, each once.
type scope map[string]bool

// claim returns name, with underscores added while it is taken.
func (s scope) claim(name string) string {
	for s[name] {
		name += "_"
	}
	s[name] = true
	return name
}

var separators = regexp.MustCompile(`[^a-zA-Z0-9]+`)

// words splits a Terraform name as upjet does, whatever characters it has.
func words(terraform string) name.Name {
	snake := strings.Trim(separators.ReplaceAllString(terraform, "_"), "_")
	if snake == "" {
		snake = "field"
	}
	return name.NewFromSnake(snake)
}

func apiName(terraform string) string { return words(terraform).LowerCamelComputed }

// exported makes a camel-case name one that Go exports.
func exported(camel string) string {
	if token.IsExported(camel) {
		return camel
	}
	return "X" + camel
}

// named gives every field in t its API and Go names, and returns t.
func named(t *Type) *Type {
	t.objects(func(obj *Type) {
		api, golang := scope{}, scope{"DeepCopy": true, "DeepCopyInto": true}
		for _, f := range obj.Fields {
			n := words(f.Name)
			f.API, f.Go = api.claim(n.LowerCamelComputed), golang.claim(exported(n.Camel))
			api[f.SpecName()] = true
		}
	})
	return t
}

// nameTypes names the Go types of a package's kinds, and checks the kinds' own names.
func (b *builder) nameTypes(pkg *Package) {
	owners := map[string]string{"GroupVersion": "the package", "AddToScheme": "the package"}
	if pkg.Service == "" {
		for _, k := range ConfigKinds {
			owners[k], owners[k+"List"], owners[k+"Spec"], owners[strings.ToLower(k)+"s"] = k, k, k, k
		}
	}
	for _, k := range pkg.Kinds {
		for _, n := range []string{k.Name, k.Name + "List", k.Plural} {
			if owner, taken := owners[n]; taken {
				b.fault(k.Resource, "Kind", fmt.Errorf("%s needs the name %s in %s too: set Group or Kind", owner, n, pkg.Group))
				break
			}
			owners[n] = k.Resource
		}
	}

	types := scope{}
	for n := range owners {
		types[n] = true
	}
	for _, k := range pkg.Kinds {
		k.GoSpec, k.GoStatus = types.claim(k.Name+"Spec"), types.claim(k.Name+"Status")
		s := sharer{kind: k.Name, types: types, ids: map[string]int{}, first: map[int]*Type{}}
		if s.identify(k.Schema); k.API != nil {
			s.identify(k.API)
		}
		s.name(k.APIType(), "")
	}
}

// A sharer names each object of one kind by its path, and identical objects by the first of their paths.
// Kinds share nothing, so that no name depends on which others are generated.
type sharer struct {
	kind  string
	types scope
	ids   map[string]int
	first map[int]*Type
}

// identify returns a number that is the same for identical types.
func (s *sharer) identify(t *Type) int {
	key := fmt.Append(nil, t.Shape)
	if t.Elem != nil {
		key = fmt.Append(key, " of ", s.identify(t.Elem))
	}
	for _, item := range t.Items {
		key = fmt.Append(key, ",", s.identify(item))
	}
	for _, f := range t.Fields {
		key = fmt.Appendf(key, ";%q %s %d %q %d", f.Name, f.API, f.Flags, f.Safe, s.identify(f.Type))
		if f.Adapter != nil {
			key = fmt.Appendf(key, " %v", *f.Adapter)
		}
		if r := f.Reference; r != nil {
			key = fmt.Appendf(key, " %s %s %t", r.Ref, r.Selector, r.NeedsKind)
			for _, target := range r.Targets {
				key = fmt.Appendf(key, " %q %q", target.Kind.Resource, target.Path)
			}
		}
	}
	id, seen := s.ids[string(key)]
	if !seen {
		id = len(s.ids) + 1
		s.ids[string(key)] = id
	}
	t.Class = id
	return id
}

func (s *sharer) name(obj *Type, path string) {
	if first := s.first[obj.Class]; first != nil {
		obj.GoParameters, obj.GoObservation = first.GoParameters, first.GoObservation
	} else {
		s.first[obj.Class] = obj
		// The path comes last, or Kind's block "part" would clash with the kind KindPart.
		obj.GoParameters, obj.GoObservation = s.types.claim(s.kind+"Parameters"+path), s.types.claim(s.kind+"Observation"+path)
	}

	fields := scope{}
	for _, f := range obj.Fields {
		fields[f.Go] = true
	}
	for _, f := range obj.Fields {
		if f.Is(kind.Sensitive) {
			f.Go = fields.claim(f.Go + "SecretRef")
		}
		if r := f.Reference; r != nil {
			r.GoRef, r.GoSelector = fields.claim(name.NewFromCamel(r.Ref).Camel), fields.claim(name.NewFromCamel(r.Selector).Camel)
		}
		if nested := f.Nested(); nested != nil {
			s.name(nested, path+f.Go)
		}
	}
}
