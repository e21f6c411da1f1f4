package managed

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/connect"
	"github.com/terrakind/terrakind/engine/internal/inputs"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/report"
	"github.com/terrakind/terrakind/engine/internal/terraform"
	"github.com/terrakind/terrakind/engine/internal/watch"
)

// A Resource is one object, with the ways in which its caller reaches the cluster.
type Resource struct {
	Kind   *Kind
	Object *object.Object
	Finder inputs.Targets
	// Graph is nil in a plan.
	Graph   inputs.Graph
	Secrets watch.SecretStore
	// Connect completes a request with the ProviderConfig, and makes it.
	Connect func(context.Context, connect.Request) (*connect.Connection, error)
	Memory  *terraform.Memory
	// States converts the record's states.
	States *terraform.Codec
}

// Reconciler returns one that has its object, inputs, cloud and Secrets. The caller adds the rest.
func (r Resource) Reconciler() *reconcile.Reconciler {
	resolver := inputs.NewResolver(r.Kind.table, r.Object, r.Finder, r.Graph, r.Secrets)
	return &reconcile.Reconciler{
		Kind: r.Kind.Type.Facts(), Object: r.Object, Inputs: resolver, Secrets: withKeys{r.published(), r.Kind.table, r.States.Decode},
		Connect: func(ctx context.Context, f lifecycle.Facts) (reconcile.Cloud, error) {
			return r.open(ctx, f, resolver.Spec())
		},
	}
}

func (r Resource) published() report.Secrets {
	secrets := report.Secrets{Object: r.Object, Store: r.Secrets, Details: r.Kind.Type.Details}
	if extra := r.Kind.Config.ExtraSecret; extra != nil {
		secrets.ExtraType = extra.Type
	}
	return secrets
}

func (r Resource) open(ctx context.Context, f lifecycle.Facts, spec inputs.Spec) (*terraform.Client, error) {
	if removal := spec.Removal; removal.Halts || removal.HaltsDelete && f.Object.Deleting {
		return nil, removal.Problem
	}
	t := r.Kind.Type
	connection, err := r.Connect(ctx, connect.Request{
		Namespace: r.Object.GetNamespace(), Resource: r.Kind.Resource, Secrets: r.Secrets, Arguments: spec.ForProvider,
		Region: t.Region(spec.ForProvider, spec.InitProvider, f.Record.Scope.Region), RegionField: t.RegionField(),
		Named: !f.Record.Exists() && f.ExternalName() != "" && f.Record.Replacing == "",
	})
	if err != nil {
		return nil, err
	}
	return t.Open(ctx, f, connection, spec, r.published(), r.Memory, r.States), nil
}

// Lookup is the whole reconcile of a kind that stands for a data source, which has no record.
// Its value is unknown if it refers to what is only planned. It is there beside an error in publishing it.
func (r Resource) Lookup(ctx context.Context) (cty.Value, error) {
	resolver := inputs.NewResolver(r.Kind.table, r.Object, r.Finder, r.Graph, r.Secrets)
	facts, err := resolver.Resolve(ctx, lifecycle.Record{})
	switch {
	case err != nil:
		return cty.NilVal, err
	case facts.Problem != nil:
		return cty.NilVal, facts.Problem
	case facts.Ungenerated != "":
		return cty.NilVal, lifecycle.WaitingFor("%s", facts.Ungenerated)
	case resolver.Spec().Pending:
		return cty.DynamicVal, nil
	}
	client, err := r.open(ctx, lifecycle.Facts{}, resolver.Spec())
	if err != nil {
		return cty.NilVal, err
	}
	defer client.Close()
	found, details, err := client.Lookup(ctx)
	if err != nil {
		return found, err
	}
	secrets := withKeys{r.published(), r.Kind.table, func(lifecycle.State) (cty.Value, error) { return found, nil }}
	return found, secrets.Publish(ctx, lifecycle.Record{}, details, func() error { return nil })
}
