package expression

import (
	"errors"
	"slices"
	"time"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/functions"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"
)

const (
	// maxCost is in CEL's units, and is what Kubernetes allows one validation rule.
	maxCost  = 1_000_000
	maxRange = 10_000
	// maxTime is for long loops, in which CEL's own counting of the cost takes quadratic time.
	maxTime = 2 * time.Second
	// maxBytes bounds all the values that one evaluation makes, and maxResult the last of them.
	maxBytes  = 16 << 20
	maxResult = 1 << 20
	// maxProduct bounds one call of a function that multiplies.
	maxProduct = 32 << 20
	// overhead is what each value counts for, beside its text.
	overhead = 16
)

// ErrLimit is for an expression that takes too long, or makes too much.
var ErrLimit = errors.New("it exceeds the cost limit; do less in one expression")

// multiplying are the functions whose time or result grows with the product of their arguments.
var multiplying = []string{"replace", "join", "indexOf", "lastIndexOf", "matches", "distinct"}

// limits stop what CEL's cost limit does not. That charges a call only once it has returned,
// and charges little for a list that holds another twice, so ten short steps could fill the memory.
type limits struct {
	env   *cel.Env
	bytes int
}

func exceed() {
	// This is how CEL's own limit stops an evaluation. Program.Eval recovers it.
	panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded, Message: ErrLimit.Error()})
}

func (l *limits) decorate(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	switch step := step.(type) {
	case interpreter.InterpretableCall:
		call, err := l.checkFirst(step)
		return chargedCall{call, l}, err
	case interpreter.InterpretableConstructor:
		return chargedConstructor{step, l}, nil
	default:
		return step, nil
	}
}

// checkFirst has a function that multiplies look at its arguments before it runs.
func (l *limits) checkFirst(call interpreter.InterpretableCall) (interpreter.InterpretableCall, error) {
	name := call.Function()
	if !slices.Contains(multiplying, name) {
		return call, nil
	}
	bindings, err := l.env.Functions()[name].Bindings()
	i := slices.IndexFunc(bindings, func(o *functions.Overload) bool { return o.Operator == name })
	if i < 0 {
		return call, err
	}
	return interpreter.NewCall(call.ID(), name, call.OverloadID(), call.Args(), func(arguments ...ref.Val) ref.Val {
		other := 0
		if name == "distinct" {
			other = length(arguments[0])
		}
		for _, argument := range arguments[1:] {
			other += length(argument)
		}
		if length(arguments[0])*other > maxProduct {
			exceed()
		}
		return invoke(bindings[i], arguments)
	}), nil
}

func invoke(o *functions.Overload, arguments []ref.Val) ref.Val {
	switch {
	case o.OperandTrait != 0 && !arguments[0].Type().HasTrait(o.OperandTrait):
	case len(arguments) == 1 && o.Unary != nil:
		return o.Unary(arguments[0])
	case len(arguments) == 2 && o.Binary != nil:
		return o.Binary(arguments[0], arguments[1])
	case o.Function != nil:
		return o.Function(arguments...)
	}
	return types.NoSuchOverloadErr()
}

func length(v ref.Val) int {
	if sized, ok := v.(traits.Sizer); ok {
		n, _ := sized.Size().(types.Int)
		return int(n)
	}
	return 0
}

func (l *limits) charge(v ref.Val) ref.Val {
	// The list that map or filter builds has been charged item by item.
	if _, growing := v.(traits.MutableLister); !growing {
		if l.bytes -= size(v, l.bytes); l.bytes < 0 {
			exceed()
		}
	}
	return v
}

// size counts the bytes of a value written out, and stops once they are over limit.
func size(v ref.Val, limit int) int {
	total := overhead
	switch v := v.(type) {
	case types.String:
		total += len(v)
	case types.Bytes:
		total += len(v)
	case *types.Optional:
		if v.HasValue() {
			total += size(v.GetValue(), limit)
		}
	case traits.Iterable:
		entries, isMap := v.(traits.Mapper)
		for it := v.Iterator(); total <= limit && it.HasNext() == types.True; {
			item := it.Next()
			if total += size(item, limit-total); isMap {
				total += size(entries.Get(item), limit-total)
			}
		}
	}
	return total
}

type chargedCall struct {
	interpreter.InterpretableCall
	limits *limits
}

func (c chargedCall) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	return c.limits.charge(c.InterpretableCall.Exec(frame))
}

func (c chargedCall) Eval(a interpreter.Activation) ref.Val { return c.Exec(interpreter.AsFrame(a)) }

type chargedConstructor struct {
	interpreter.InterpretableConstructor
	limits *limits
}

func (c chargedConstructor) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	return c.limits.charge(c.InterpretableConstructor.Exec(frame))
}

func (c chargedConstructor) Eval(a interpreter.Activation) ref.Val {
	return c.Exec(interpreter.AsFrame(a))
}
