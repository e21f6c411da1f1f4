package convert

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/xcrd"
	"go.yaml.in/yaml/v3"

	"github.com/terrakind/terrakind/generator"
)

// A resource is one managed resource, or one base of a Composition, while it is converted.
type resource struct {
	*report
	from  origin
	kind  *generator.APIKind
	known *neighbours

	object, spec *yaml.Node
	// namespace is where it goes, and oldNamespace where it was.
	namespace, oldNamespace string
	// composed is set for a base, which patches complete, and live for an object that was read from a cluster.
	composed, live bool

	secrets []SecretUse
	targets []Identity
	// extra has the objects that it needs beside itself, and patches those that a base needs.
	extra, patches []*yaml.Node
}

// newResource returns nil, and reports a problem, if we have no kind for the object.
func (c *Converter) newResource(ctx context.Context, object *yaml.Node, from origin, known *neighbours, log *report) *resource {
	if err := from.load(ctx); err != nil {
		log.problem(object, "%v", err)
		return nil
	}
	r := &resource{report: log, from: from, kind: from.ours(), known: known, object: object, namespace: c.Namespace}
	if claimed := text(object, "metadata", "labels", xcrd.LabelKeyClaimNamespace); claimed != "" {
		r.namespace = claimed
	}
	if from.namespaced {
		r.oldNamespace = text(object, "metadata", "namespace")
		r.namespace = cmp.Or(r.oldNamespace, c.Namespace)
	}
	switch {
	case r.kind == nil && from.handWritten:
		log.problem(get(object, "kind"), "this hand-written kind has no conversion; write the manifest anew, starting from examples-generated/%s", from.provider.Name)
	case r.kind == nil:
		log.problem(cmp.Or(get(object, "kind"), object), "no kind of provider-%s does the same; check the spelling with terrakind kinds --all, or keep it on the old provider", from.provider.Name)
	case !isMapping(get(object, "spec")) && !isNull(get(object, "spec")):
		log.problem(get(object, "spec"), "spec must be an object")
	default:
		return r
	}
	return nil
}

func (r *resource) convert() {
	set(r.object, "apiVersion", scalar(r.kind.Group+"/"+version))
	set(r.object, "kind", scalar(r.kind.Name))
	forgetCluster(r.object, r.report)
	if r.namespace != "" {
		if !isMapping(get(r.object, "metadata")) {
			setAfter(r.object, "kind", "metadata", mapping())
		}
		setAfter(get(r.object, "metadata"), "name", "namespace", scalar(r.namespace))
	}
	if _, shipped := r.from.entry(r.kind); !shipped {
		r.note(get(r.object, "kind"), "its kind is only in the package provider-%s-all", r.from.provider.Name)
	}

	r.spec = ensure(r.object, "spec")
	if r.from.older().resource != "" {
		r.modernise()
	}
	for key, value := range pairs(r.spec) {
		if isNull(value) {
			remove(r.spec, key.Value)
		}
	}
	ensure(r.spec, "forProvider")
	for key, value := range pairs(r.spec) {
		r.specField(key, value)
	}
	r.name()
}

func (r *resource) specField(key, value *yaml.Node) {
	switch key.Value {
	case "forProvider", "initProvider":
		r.block(value, r.kind.APIType(), key.Value)
	case "managementPolicies":
	case "deletionPolicy":
		r.deletionPolicy(key, value)
	case "providerRef":
		if get(r.spec, "providerConfigRef") != nil {
			r.problem(key, "it has both providerRef and providerConfigRef; keep the one that is in use")
		}
		key.Value = "providerConfigRef"
		r.configRef(value)
	case "providerConfigRef":
		r.configRef(value)
	case "writeConnectionSecretToRef":
		r.secretRef(value, "spec."+key.Value, "")
	case "publishConnectionDetailsTo":
		r.problem(key, "Crossplane v2 has no publishConnectionDetailsTo; use writeConnectionSecretToRef, and copy that Secret to your store")
	default:
		r.problem(key, "our kinds have no spec.%s; remove it", key.Value)
	}
}

// deletionPolicy gives a manifest the policies that Crossplane v2 uses instead.
// A base keeps the field, since a patch may set either of the two, and so does an object that was made from one.
func (r *resource) deletionPolicy(key, value *yaml.Node) {
	policies := get(r.spec, "managementPolicies")
	switch {
	case value.Value != "Delete" && value.Value != "Orphan":
		r.problem(value, "deletionPolicy must be Delete or Orphan")
	case r.composed, r.live && text(r.object, "metadata", "labels", xcrd.LabelKeyNamePrefixForComposed) != "":
	case value.Value == "Delete":
		remove(r.spec, key.Value)
	case policies == nil:
		key.Value = "managementPolicies"
		replace(value, allButDelete())
	case !isList(policies):
		r.problem(policies, "managementPolicies must be a list")
	default:
		remove(r.spec, key.Value)
		if slices.ContainsFunc(policies.Content, func(p *yaml.Node) bool { return p.Value == "*" }) {
			replace(policies, allButDelete())
		}
		policies.Content = slices.DeleteFunc(policies.Content, func(p *yaml.Node) bool { return p.Value == "Delete" })
	}
}

func allButDelete() *yaml.Node {
	policies := list(scalar("Observe"), scalar("Create"), scalar("Update"), scalar("LateInitialize"))
	policies.Style = yaml.FlowStyle
	return policies
}

func (r *resource) configRef(ref *yaml.Node) {
	if !isMapping(ref) {
		r.problem(ref, "providerConfigRef must be an object with a name")
		return
	}
	if remove(ref, "policy") != nil {
		r.note(ref, "providerConfigRef.policy is left out: a resource always waits for its ProviderConfig")
	}
	if !r.from.namespaced || get(ref, "kind") == nil {
		setAfter(ref, "", "kind", scalar("ClusterProviderConfig"))
	}
	if get(ref, "name") == nil {
		set(ref, "name", scalar("default"))
	}
}

// databaseID is what the official provider has as a database's external name. Ours has the identifier.
var databaseID = regexp.MustCompile(`^db-[A-Z0-9]{20,}$`)

// name makes our kind name the cloud resource as the old one did.
func (r *resource) name() {
	arguments := get(r.spec, "forProvider")
	external := get(r.object, "metadata", "annotations", meta.AnnotationKeyExternalName)
	if r.kind.Resource == "aws_db_instance" && databaseID.MatchString(text(external)) {
		if identifier := text(arguments, "identifier"); identifier != "" {
			replace(external, scalar(identifier))
		} else {
			r.problem(external, "its external name must be the database's identifier, not its resource ID; set spec.forProvider.identifier")
		}
	}
	// upjet leaves out of its API the one argument that it takes from the external name.
	var missing []*generator.APIField
	for _, f := range r.kind.APIType().Fields {
		if f.Mandatory() && get(arguments, f.SpecName()) == nil && get(r.spec, "initProvider", f.SpecName()) == nil {
			missing = append(missing, f)
		}
	}
	name := cmp.Or(text(external), text(r.object, "metadata", "name"))
	if r.kind.NameArgument == "" && len(missing) == 1 && isName(missing[0]) && name != "" && !r.composed && !r.from.handWritten {
		set(arguments, missing[0].API, scalar(name))
		r.note(arguments, "spec.forProvider.%s is required, and was taken from the object's name; check it", missing[0].API)
	}
}

// forgetCluster removes what the API server and the old controller added to an
// object that was exported. The old finalizer, for one, would never be removed.
func forgetCluster(object *yaml.Node, log *report) {
	metadata, annotations := get(object, "metadata"), get(object, "metadata", "annotations")
	if owners := get(metadata, "ownerReferences"); len(items(owners)) > 0 {
		log.problem(owners, "another object owns it, and would make it again; convert the Composition or manifest that it came from")
	}
	var gone []string
	drop := func(from *yaml.Node, keys ...string) {
		for _, key := range keys {
			if remove(from, key) != nil {
				gone = append(gone, key)
			}
		}
	}
	drop(object, "status")
	drop(metadata, "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink", "finalizers")
	drop(annotations, meta.AnnotationKeyExternalCreatePending, meta.AnnotationKeyExternalCreateSucceeded, meta.AnnotationKeyExternalCreateFailed,
		"kubectl.kubernetes.io/last-applied-configuration", "upjet.crossplane.io/provider-meta", "terrajet.crossplane.io/provider-meta",
		"internal.upjet.crossplane.io/field-conversions")
	if len(gone) > 0 {
		log.note(object, "what the cluster added is left out: %s", strings.Join(gone, ", "))
	}
}
