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
	op.records.Keep(op.ended.Record)
	if !lifecycle.Recoverable(op.begun, outcome) {
		op.store(ctx)
	}
	if outcome.Error == nil {
		op.reporter.Applied(op.begun.Record.Operation.Action)
	}
}

func (op *operation) store(ctx context.Context) {
	record := op.ended.Record
	for try := 0; !op.stored && try < storeTries; try++ {
		err := op.records.Save(ctx, record)
		if op.stored = err == nil; !errors.Is(err, ErrStale) {
			continue
		}
		op.err = ErrStale
		theirs, _, err := op.records.Load(ctx)
		if err != nil {
			return
		}
		var ours bool
		record, ours = lifecycle.Rebase(op.begun, op.ended, theirs)
		op.stored = !ours
	}
}
