package convert

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator"
)

// A SecretUse is a Secret that the old resource named. Ours looks for that name in its own namespace.
type SecretUse struct {
	Namespace, Name string
	// Key is empty if the whole Secret is used.
	Key string
	// Argument is Terraform's name for what it supplies. It is empty for the connection Secret.
	Argument string
}

func (r *resource) secretArgument(n *yaml.Node, s slot, name string) {
	if s.Type.Shape == kind.ShapeMap && isMapping(n) && remove(n, "key") != nil {
		// The old CRDs drop it, and ours refuse it.
		r.note(n, "%s takes every key of its Secret, so its key is left out", name)
	}
	if many := s.Type.IsList() && s.Type.Elem.Shape == kind.ShapeString; !many {
		r.secretRef(n, name, s.Name)
		return
	}
	if !isList(n) {
		n.Content, n.Kind, n.Tag = []*yaml.Node{clone(n)}, yaml.SequenceNode, "!!seq"
	}
	for _, item := range n.Content {
		r.secretRef(item, name, s.Name)
	}
}

func (r *resource) secretRef(ref *yaml.Node, name, argument string) {
	if !isMapping(ref) {
		r.problem(ref, "%s must be an object with a name", name)
		return
	}
	use := SecretUse{Name: text(ref, "name"), Key: text(ref, "key"), Argument: argument}
	given := text(remove(ref, "namespace"))
	use.Namespace = cmp.Or(given, r.oldNamespace)
	r.secrets = append(r.secrets, use)
	if given != "" && given != r.namespace {
		r.note(ref, "%s now means a Secret in the resource's own namespace, not in %s", name, given)
	}
}

// moveToSecret is for a value that the old API took as it is, and ours only from a Secret.
func (r *resource) moveToSecret(block, key *yaml.Node, s slot, name string) {
	value, owner := get(block, key.Value), text(r.object, "metadata", "name")
	switch {
	case r.composed || owner == "" || get(block, s.SpecName()) != nil:
		r.problem(key, "%s is sensitive; put it in a Secret, and name that in %s", name, s.SpecName())
		return
	case s.Type.Shape == kind.ShapeString && value.Kind == yaml.ScalarNode:
	case s.Type.Shape == kind.ShapeMap && s.Type.Elem.Shape == kind.ShapeString && isMapping(value):
	default:
		r.problem(key, "%s is sensitive; put it in a Secret, and name that in %s", name, s.SpecName())
		return
	}
	secretName := strings.Trim(strings.ToLower(owner+"-"+r.kind.Name+"-"+s.API), "-_")
	if len(r.extra) > 0 {
		secretName += "-" + strconv.Itoa(len(r.extra)+1) // Each item of a list may have the same field.
	}
	ref, data := mapping("name", secretName), mapping()
	for item, content := range pairs(value) {
		set(data, item.Value, scalar(content.Value))
	}
	if !isMapping(value) {
		set(ref, "key", scalar("value"))
		set(data, "value", scalar(value.Value))
	}
	secret := mapping("apiVersion", "v1", "kind", "Secret")
	set(secret, "metadata", mapping("name", secretName))
	if r.namespace != "" {
		set(get(secret, "metadata"), "namespace", scalar(r.namespace))
	}
	if labels := get(r.object, "metadata", "labels"); labels != nil {
		// kubectl apply --prune -l applies only what has the labels.
		set(get(secret, "metadata"), "labels", clone(labels))
	}
	set(secret, "stringData", data)
	r.extra = append(r.extra, secret)
	r.note(key, "%s is sensitive, so its value is now in the Secret %s", name, secretName)
	key.Value = s.SpecName()
	replace(value, ref)
}

// generate turns a switch such as autoGenerateAuthToken into generate on the Secret reference.
func (r *resource) generate(block, key *yaml.Node, t *generator.APIType, name string) {
	noun := strings.ToLower(strings.TrimPrefix(key.Value, "autoGenerate"))
	at := slices.IndexFunc(t.Fields, func(f *generator.APIField) bool {
		return f.Is(kind.Sensitive) && strings.HasSuffix(strings.ToLower(f.API), noun) && isMapping(get(block, f.SpecName()))
	})
	switch on := isTrue(remove(block, key.Value)); {
	case !on:
	case at >= 0:
		set(get(block, t.Fields[at].SpecName()), "generate", scalar(true))
	default:
		r.problem(key, "%s needs the Secret reference that it fills beside it; add that, with its key", name)
	}
}
