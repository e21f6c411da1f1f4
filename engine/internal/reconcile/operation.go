package reconcile

import (
	"context"
	"errors"
	"time"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

// storeTries bounds the writes of an outcome. After them it is kept in memory, and each reconcile tries.
const storeTries = 3

// An operation is one apply. It runs in the background, under no reconcile's context.
type operation struct {
	begun    lifecycle.Facts
	apply    func(context.Context) lifecycle.Outcome
	now      func() time.Time
	records  Records
	reporter Reporter

	ended  lifecycle.Facts
	stored bool
	// err is ErrStale if another replica's record has come between.
	err error
}

// run applies. An outcome that a crash could not lose is left for the
// reconcile to store with what it reads next, which saves a write.
func (op *operation) run(ctx context.Context) {
	outcome := op.apply(ctx)
	op.ended = lifecycle.End(op.begun, outcome, op.now())
	if record, _ := op.rebased(ctx); op.err == nil && lifecycle.Recoverable(op.begun, outcome) {
		op.records.Keep(record)
	} else {
		op.store(ctx)
	}
	if outcome.Error == nil {
		op.reporter.Applied(op.begun.Record.Operation.Action)
	}
}

// store looks at the record before each write. A reconcile beside the operation may have loaded
// another replica's, and the write would then succeed over it.
func (op *operation) store(ctx context.Context) {
	for try := 0; !op.stored && try < storeTries; try++ {
		record, ours := op.rebased(ctx)
		if !ours {
			op.stored = true
			return
		}
		err := op.records.Save(ctx, record)
		if op.stored = err == nil; errors.Is(err, ErrStale) {
			op.err = ErrStale
		}
	}
}

// rebased returns the record to store, or false if another replica's must stand.
func (op *operation) rebased(ctx context.Context) (lifecycle.Record, bool) {
	current, _, err := op.records.Load(ctx)
	if err != nil || !lifecycle.Superseded(op.begun, op.ended, current) {
		return op.ended.Record, true
	}
	op.err = ErrStale
	return lifecycle.Rebase(op.begun, op.ended, current)
}
