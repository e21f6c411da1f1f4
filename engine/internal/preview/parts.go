package preview

import (
	"context"

	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/state"
	"github.com/terrakind/terrakind/engine/kind"
)

// parts read the record and the claims as the controller does, and carry out nothing.
type parts struct {
	Claims state.Claims
	File   *state.File
}

// Load leaves out the last operation, so that a change is planned although the controller would back off from it.
func (p *parts) Load(ctx context.Context) (lifecycle.Record, bool, error) {
	record, stored, err := p.File.Load(ctx)
	if record.CreateFailure == "" {
		record.Last = lifecycle.Attempt{}
	}
	return record, stored, err
}

func (*parts) Keep(lifecycle.Record)                        {}
func (*parts) Save(context.Context, lifecycle.Record) error { return nil }
func (*parts) Confirm(context.Context) error                { return nil }
func (*parts) Remove(context.Context) error                 { return nil }

func (p *parts) Take(ctx context.Context, id lifecycle.Identity) (*lifecycle.Owner, error) {
	return p.Owner(ctx, id)
}

// Owner finds none for a user who may not read the claims. The controller still does.
func (p *parts) Owner(ctx context.Context, id lifecycle.Identity) (*lifecycle.Owner, error) {
	owner, err := p.Claims.Owner(ctx, id)
	if kerrors.IsForbidden(err) {
		return nil, nil
	}
	return owner, err
}

func (*parts) Release(context.Context, []string) error { return nil }

func (*parts) Publish(context.Context, lifecycle.Record, reconcile.Details, func() error) error {
	return nil
}
func (*parts) Unpublish(context.Context) error               { return nil }
func (*parts) Leave(context.Context, lifecycle.Record) error { return nil }

func (*parts) Process() string                                          { return "" }
func (*parts) Running() bool                                            { return false }
func (*parts) Alive(context.Context, lifecycle.Operation) (bool, error) { return true, nil }
func (*parts) Admit() (reconcile.Slot, bool)                            { return nil, false }

func (*parts) Planned(kind.Plan)                              {}
func (*parts) Applied(lifecycle.Action)                       {}
func (*parts) Released(string)                                {}
func (*parts) Status(context.Context, reconcile.Result) error { return nil }
