// Package preview answers terrakind plan. It runs the controller's own reconcile
// for each manifest, with parts that write nothing and admit no operation.
// discover.go answers terrakind discover over the same channel.
package preview

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	"github.com/terrakind/terrakind/engine/internal/connect"
	"github.com/terrakind/terrakind/engine/internal/graph"
	"github.com/terrakind/terrakind/engine/internal/inputs"
	"github.com/terrakind/terrakind/engine/internal/managed"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/reference"
	"github.com/terrakind/terrakind/engine/internal/state"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/internal/watch"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/preview"
)

// A Cluster is the one that the manifests would be applied to.
type Cluster struct {
	Config         *rest.Config
	Scheme         *runtime.Scheme
	StateNamespace string
}

// A planner has one request's manifests.
type planner struct {
	cluster   Cluster
	live      client.Client
	kinds     managed.Kinds
	byKind    map[string]*managed.Kind
	connector *connect.Connector
	states    *state.Store
	// namespaces are those that the person who runs the plan has named.
	namespaces []string
	unapplied  bool

	drafts  []*draft
	byKey   map[watch.Key]*draft
	secrets map[types.NamespacedName]*corev1.Secret
	configs map[watch.Key]resource.ProviderConfig
	// foreign has the manifests that are not the provider's, which values may read.
	foreign map[graph.Node]*unstructured.Unstructured
	// planning has the drafts whose plans are under way, each for the one before it.
	planning []*draft
}

// A draft is a managed resource as it would be with its manifest applied.
type draft struct {
	kind   *managed.Kind
	object object.Managed
	// applied is set if the cluster has the object already, and ready if that one is Ready.
	applied, ready bool
	// cycle is set if it would wait for itself.
	cycle  error
	result preview.Result
	// begun is set when its plan is, and after is then the state that it would have. That is null if it would not exist.
	begun bool
	after cty.Value
}

// Answer reads a request, and writes the report.
func Answer(ctx context.Context, in io.Reader, out io.Writer, cluster Cluster, kinds managed.Kinds, connector *connect.Connector) error {
	var request preview.Request
	if err := json.NewDecoder(in).Decode(&request); err != nil || request.Format != preview.Format {
		return fmt.Errorf("--plan reads a request in format %d; run terrakind plan from the same release", preview.Format)
	}
	live, err := readOnly(cluster.Config, cluster.Scheme)
	if err != nil {
		return err
	}
	p := &planner{
		cluster: cluster, live: live, kinds: kinds, byKind: kinds.ByGroupKind(), connector: connector, namespaces: request.Namespaces, unapplied: request.Unapplied,
		byKey: map[watch.Key]*draft{}, secrets: map[types.NamespacedName]*corev1.Secret{}, configs: map[watch.Key]resource.ProviderConfig{},
		foreign: map[graph.Node]*unstructured.Unstructured{},
	}
	p.states = &state.Store{Client: live, Namespace: cluster.StateNamespace, Clock: connector.Clock}
	p.states.Inspect = func(ctx context.Context, owner string, uid types.UID) (state.Holder, error) {
		return managed.Inspect(ctx, live, p.byKind, owner, uid)
	}
	for _, d := range request.Documents {
		switch err := p.load(ctx, d, request.Live); {
		case err == nil:
		case request.Live:
			// An object that these binaries cannot read is a finding, and hides no other.
			failed := preview.Result{Subject: d.Subject(), Plan: kind.Plan{Action: preview.Failed}, Message: err.Error()}
			p.drafts = append(p.drafts, &draft{result: failed, begun: true})
		default:
			return fmt.Errorf("%s: %s: %w", d.File, d.Subject(), err)
		}
	}
	report := preview.Report{Format: preview.Format}
	if request.Discovery != nil {
		if report.Listings, err = p.discover(ctx, *request.Discovery); err != nil {
			return err
		}
	}
	for _, d := range p.drafts {
		p.plan(ctx, d)
		report.Resources = append(report.Resources, d.result)
	}
	return json.NewEncoder(out).Encode(report)
}

// readOnly is a second guard: no part of a plan writes, and one that did would be sent as a dry run.
func readOnly(config *rest.Config, scheme *runtime.Scheme) (client.Client, error) {
	return client.New(config, client.Options{Scheme: scheme, DryRun: new(true)})
}

// GVK returns the Kubernetes kind of a Terraform resource.
func (p *planner) GVK(resource string) schema.GroupVersionKind { return p.kinds.GVK(resource) }

// Resource is the reverse of GVK.
func (p *planner) Resource(gvk schema.GroupVersionKind) string { return p.kinds.Resource(gvk) }

// Schema activates a kind as Objects does.
func (p *planner) Schema(resource string) *kind.Type {
	p.Objects(resource)
	return p.kinds.Schema(resource)
}

// Objects activates a kind when it is first needed. It is nil if that fails.
func (p *planner) Objects(resource string) *object.Kind {
	_ = p.activate(p.kinds[resource]) // Its objects are then reported as missing.
	return p.kinds.Objects(resource)
}

func (p *planner) activate(k *managed.Kind) (err error) {
	if k.Objects() != nil {
		return nil
	}
	live := p.live
	if !live.Scheme().Recognizes(k.GVK) {
		if live, err = readOnly(p.cluster.Config, object.DynamicScheme(k.GVK)); err != nil {
			return err
		}
	}
	return k.Activate(&object.Kind{GVK: k.GVK, Live: live, Targets: live})
}

// load takes in a managed resource, a ProviderConfig or a Secret, and keeps all else as it is.
func (p *planner) load(ctx context.Context, d preview.Document, live bool) error {
	gvk, scheme := d.Object.GroupVersionKind(), p.cluster.Scheme
	if gvk != corev1.SchemeGroupVersion.WithKind("Secret") && !strings.HasSuffix("."+gvk.Group, "."+p.connector.Generated.GroupVersion.Group) {
		p.foreign[inputs.Node(gvk, d.Object)] = d.Object
		return nil
	}
	k := p.byKind[gvk.GroupKind().String()]
	if k != nil {
		if err := p.activate(k); err != nil {
			return err
		}
		scheme = k.Objects().Live.Scheme()
	}
	decoded, err := decode(d, scheme)
	if runtime.IsNotRegisteredError(err) {
		p.drafts = append(p.drafts, &draft{result: preview.Unknown(d), begun: true})
		return nil
	}
	switch o := decoded.(type) {
	case object.Managed:
		next := &draft{kind: k, object: o, result: preview.Result{Subject: d.Subject()}}
		p.drafts, p.byKey[watch.Key{Kind: k.Resource, NamespacedName: client.ObjectKeyFromObject(o)}] = append(p.drafts, next), next
		if live {
			next.applied, next.ready = true, object.Ready(o)
			return nil
		}
		return next.applyOverLive(ctx, gvk, p.unapplied)
	case *corev1.Secret:
		for key, text := range o.StringData {
			o.Data = merged(o.Data, map[string][]byte{key: []byte(text)})
		}
		p.secrets[client.ObjectKeyFromObject(o)] = o
	case resource.ProviderConfig:
		key := connect.Key(gvk.Kind, o.GetNamespace(), o.GetName())
		o.SetNamespace(key.Namespace)
		p.configs[key] = o
	}
	return err
}

func decode(d preview.Document, scheme *runtime.Scheme) (runtime.Object, error) {
	text, err := d.Object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	decoded, _, err := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer().Decode(text, nil, nil)
	switch {
	case err == nil:
		return decoded, nil
	case d.Object.GetKind() == "Secret":
		// The decoder's message can quote a value.
		return nil, errors.New("it is not a valid Secret: data takes base64, stringData takes strings, and no field may be unknown")
	default:
		return nil, err
	}
}

// applyOverLive gives the manifest what the API server and the controller would add to it.
func (d *draft) applyOverLive(ctx context.Context, gvk schema.GroupVersionKind, unapplied bool) error {
	o, objects := d.object, d.kind.Objects()
	if o.GetName() == "" {
		return errors.New("it needs a metadata.name")
	}
	live := objects.New()
	var was, spec map[string]any
	if err := value.Recode(o.Parts().Spec, &spec); err != nil {
		return err
	}
	switch err := objects.Live.Get(ctx, client.ObjectKeyFromObject(o), live); {
	case kerrors.IsNotFound(err), unapplied && apimeta.IsNoMatchError(err):
		o.SetUID(uuid.NewUUID())
	case apimeta.IsNoMatchError(err):
		return fmt.Errorf("the cluster does not serve %s; install the provider, and activate the kind", gvk.Kind)
	case err != nil:
		return err
	default:
		d.applied, d.ready = true, object.Ready(live)
		o.SetUID(live.GetUID())
		o.SetCreationTimestamp(live.GetCreationTimestamp())
		o.SetOwnerReferences(live.GetOwnerReferences())
		o.SetDeletionTimestamp(live.GetDeletionTimestamp())
		o.SetLabels(merged(live.GetLabels(), o.GetLabels()))
		o.SetAnnotations(merged(live.GetAnnotations(), o.GetAnnotations()))
		// The manifest is the whole spec, so every value in it is the user's.
		delete(o.GetAnnotations(), inputs.ResolvedAnnotation)
		if err := value.Recode(live.Parts().Spec, &was); err != nil {
			return err
		}
	}
	for _, section := range []string{inputs.ForProvider, inputs.InitProvider} {
		reference.KeepResolved(d.kind.Schema().APIType(), was[section], spec[section])
	}
	err := value.Recode(spec, o.Parts().Spec)
	if o.GetManagementPolicies() == nil {
		o.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionAll})
	}
	return err
}

// merged returns a new map, in which the second wins.
func merged[V any](first, second map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, first)
	maps.Copy(all, second)
	return all
}
