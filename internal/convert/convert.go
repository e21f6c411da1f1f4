// Package convert rewrites other Crossplane providers' manifests for Terrakind's kinds.
//
// It edits each document's YAML tree in place, so comments and order stay.
// origin.go recognises a kind and catalog.go finds ours. resource.go converts
// what all managed resources share, and arguments.go walks forProvider beside
// our schema. The other files each take one further kind of document or field.
package convert

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/internal/manifest"
)

// Options say what the manifests cannot.
type Options struct {
	// Namespace is for resources that were cluster-scoped or name none. If it is
	// empty, they name none, and a Composition's go into the claim's namespace.
	Namespace string
	// Function is the name under which function-patch-and-transform is installed.
	Function string
}

// A Converter is not safe for concurrent use.
type Converter struct {
	Options
	catalogs map[string]*catalog
}

// New returns a converter to the kinds of the providers.
func New(providers []config.Provider, o Options) *Converter {
	c := &Converter{Options: o, catalogs: map[string]*catalog{}}
	for _, p := range providers {
		c.catalogs[p.Name] = &catalog{provider: p}
	}
	return c
}

// A Remark is about one line of the input.
type Remark struct {
	Line int
	// Text starts with the object's kind and name, and quotes no argument's value.
	Text string
	// Problem is set if the document could not be converted. Otherwise the remark is something to check.
	Problem bool
}

// An Identity names an object. Its Namespace is empty if the manifest has none.
type Identity struct {
	schema.GroupVersionKind
	Namespace, Name string
}

// A Change is one object that was converted.
type Change struct {
	Line     int
	Old, New Identity
}

// A File is a converted file. A document that has a problem is in it unchanged.
type File struct {
	manifest.File
	Changes []Change
	Remarks []Remark
	// Err is set if the file is not YAML. It is then unchanged.
	Err error
}

// Failed reports whether any part of the file could not be converted.
func (f File) Failed() bool {
	return f.Err != nil || slices.ContainsFunc(f.Remarks, func(r Remark) bool { return r.Problem })
}

// Files converts the files together, since one may refer to resources in another.
func (c *Converter) Files(ctx context.Context, files []manifest.File) ([]File, error) {
	converted, parsed, known := make([]File, len(files)), make([][]document, len(files)), newNeighbours()
	var all []*yaml.Node
	for i, file := range files {
		converted[i].File = file
		parsed[i], converted[i].Err = c.parse(file)
		for _, d := range parsed[i] {
			all = append(all, objects(d.root())...)
		}
	}
	for _, object := range all {
		if err := c.meet(ctx, known, object); err != nil {
			return nil, err
		}
	}
	known.renamed = c.findRenames(all)
	for i := range converted {
		if file := &converted[i]; file.Err == nil {
			var text bytes.Buffer
			for _, d := range parsed[i] {
				text.Write(c.document(ctx, file, d, known))
			}
			file.Text = text.Bytes()
		}
	}
	return converted, ctx.Err()
}

// A document has a tree only if it may need converting.
type document struct {
	manifest.Document
	tree *yaml.Node
}

func (d document) root() *yaml.Node {
	if d.tree == nil {
		return nil
	}
	return d.tree.Content[0]
}

// mayConcern spares the documents that are plainly of no interest a second parse.
var mayConcern = regexp.MustCompile(`(upbound|crossplane)\.io|compositionRef`)

func (c *Converter) parse(file manifest.File) ([]document, error) {
	var all []document
	for _, d := range file.Documents() {
		// This reader is the API server's. It refuses repeated keys, and aliases that would fill the memory.
		value, err := d.Decode()
		if err != nil {
			return nil, err
		}
		next := document{Document: d}
		_, isObject := value.(map[string]any)
		if source := d.YAML(); isObject && mayConcern.Match(source) {
			next.tree = &yaml.Node{}
			if err := yaml.Unmarshal(source, next.tree); err != nil {
				return nil, d.Explain(err)
			}
			next.tree = clone(next.tree)
		}
		all = append(all, next)
	}
	return all, nil
}

// objects returns the items of a List, or else the object itself.
func objects(root *yaml.Node) []*yaml.Node {
	if root == nil {
		return nil
	}
	if strings.HasSuffix(text(root, "kind"), "List") && isList(get(root, "items")) {
		return items(root, "items")
	}
	return []*yaml.Node{root}
}

// document returns the new text of one document, with its separator.
func (c *Converter) document(ctx context.Context, file *File, d document, known *neighbours) []byte {
	unchanged := slices.Concat(d.Separator, d.Text)
	if d.tree == nil {
		return unchanged
	}
	layout, log := layoutOf(d), &report{}
	var changes []Change
	var added []*yaml.Node
	for _, object := range objects(d.root()) {
		old, line := identify(object), d.Line+object.Line-1
		log.subject = old.Kind + " " + old.Name
		if at := c.mention(object); at != nil && file.IsKustomization() {
			log.subject = "Kustomization"
			log.problem(at, "it names a group of the old provider, so its patch would no longer apply; write it for the new group and fields first")
			continue
		}
		if extra, converted := c.object(ctx, object, known, log); converted {
			changes, added = append(changes, Change{Line: line, Old: old, New: identify(object)}), append(added, extra...)
		}
	}
	var text []byte
	if len(changes) > 0 && !log.failed() {
		var err error
		if text, err = layout.print(d.tree, added); err != nil {
			log.problem(d.root(), "it cannot be written as YAML again; convert it by hand")
		}
	}
	for _, r := range log.remarks {
		if r.Line = d.Line + max(r.Line, 1) - 1; r.Problem || !log.failed() {
			file.Remarks = append(file.Remarks, r)
		}
	}
	if text == nil {
		return unchanged
	}
	file.Changes = append(file.Changes, changes...)
	return text
}

// object converts an object of any kind, and returns the further objects that it needs.
func (c *Converter) object(ctx context.Context, object *yaml.Node, known *neighbours, log *report) (extra []*yaml.Node, converted bool) {
	id := identify(object)
	from, foreign := c.originOf(id.GroupVersionKind)
	switch {
	case id.GroupKind() == CompositionKind:
		return nil, c.composition(ctx, object, known.renamed, log)
	case !foreign:
		known.renamed.remind(object, log)
		if at := c.mention(object); at != nil {
			log.note(at, "it names a group of the old provider, and was left as it is; change that if it should follow the converted resources")
		}
		return nil, false
	case IsConfig(id.Kind):
		c.providerConfig(object, from, log)
		return nil, true
	}
	r := c.newResource(ctx, object, from, known, log)
	if r == nil {
		return nil, false
	}
	r.convert()
	return r.extra, true
}

func identify(object *yaml.Node) Identity {
	return Identity{
		GroupVersionKind: schema.FromAPIVersionAndKind(text(object, "apiVersion"), text(object, "kind")),
		Namespace:        text(object, "metadata", "namespace"), Name: text(object, "metadata", "name"),
	}
}

// A report gathers the remarks on one document.
type report struct {
	subject string
	remarks []Remark
}

func (r *report) note(at *yaml.Node, format string, args ...any) {
	r.remarks = append(r.remarks, Remark{Line: at.Line, Text: strings.TrimSpace(r.subject) + ": " + fmt.Sprintf(format, args...)})
}

func (r *report) problem(at *yaml.Node, format string, args ...any) {
	r.note(at, format, args...)
	r.remarks[len(r.remarks)-1].Problem = true
}

func (r *report) failed() bool {
	return slices.ContainsFunc(r.remarks, func(r Remark) bool { return r.Problem })
}
