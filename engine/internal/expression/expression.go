// Package expression evaluates the CEL of spec.values and spec.connectionKeys, within limits.
package expression

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/ext"
	"github.com/google/cel-go/interpreter"

	"github.com/terrakind/terrakind/engine/internal/scrub"
	"github.com/terrakind/terrakind/engine/kind"
)

// maxMessage bounds an error, which can quote a value of any length.
const maxMessage = 400

var environment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), cel.ParserExpressionSizeLimit(kind.MaxExpressionLength),
		ext.Strings(), ext.Lists(ext.ListsMaxRangeSize(maxRange)), ext.Encoders(),
		cel.Function("urlEncode", cel.Overload("urlEncode_string", []*cel.Type{cel.StringType}, cel.StringType, cel.UnaryBinding(urlEncode))),
	)
})

// urlEncode is for any part of a URL. Only a query would read a plus as a space.
func urlEncode(text ref.Val) ref.Val {
	return types.String(strings.ReplaceAll(url.QueryEscape(fmt.Sprint(text.Value())), "+", "%20"))
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// An Expression has been parsed and checked.
type Expression struct {
	env *cel.Env
	ast *cel.Ast
}

// Compile reads an expression over variables. One that stands for a status.atProvider may come with its type, and any other with nil.
func Compile(text string, variables map[string]*kind.Type) (*Expression, error) {
	var declared []cel.EnvOption
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !identifier.MatchString(name) {
			return nil, fmt.Errorf("%q cannot be a name in an expression; use letters, digits and underscores", scrub.Shorten(name, maxMessage))
		}
		declared = append(declared, cel.Variable(name, cel.MapType(cel.StringType, cel.DynType)))
	}
	env, err := environment()
	if err == nil {
		env, err = env.Extend(declared...)
	}
	if err != nil {
		return nil, err
	}
	ast, issues := env.Compile(text)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		message := scrub.Shorten(strings.TrimSuffix(first.Message, " (in container '')"), maxMessage)
		return nil, fmt.Errorf("%s, at line %d, column %d", message, max(first.Location.Line(), 1), max(first.Location.Column(), 0)+1)
	}
	return &Expression{env, ast}, checkAttributes(ast, variables)
}

// A MissingKeyError names a key that the variables do not have, or not yet.
type MissingKeyError string

func (e MissingKeyError) Error() string { return "no such key: " + string(e) }

// Evaluate takes and returns JSON's types, with json.Number for numbers. Any part of either may be a value.Unknown.
func (e *Expression) Evaluate(ctx context.Context, variables map[string]any) (any, error) {
	limits := &limits{env: e.env, bytes: maxBytes}
	program, err := e.env.Program(e.ast, cel.CostLimit(maxCost), cel.InterruptCheckFrequency(100), cel.CustomDecoratorV2(limits.decorate))
	if err != nil {
		return nil, err
	}
	bounded, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	result, _, err := program.ContextEval(bounded, toCEL(variables))
	if err == nil {
		return fromCEL(result)
	}
	if cancelled, ok := errors.AsType[interpreter.EvalCancelledError](err); bounded.Err() != nil || (ok && cancelled.Cause == interpreter.CostLimitExceeded) {
		return nil, ErrLimit
	}
	// CEL's errors have no types.
	message := scrub.Shorten(err.Error(), maxMessage)
	if key, missing := strings.CutPrefix(message, "no such key: "); missing {
		return nil, MissingKeyError(key)
	}
	if strings.HasPrefix(message, noOverload) {
		return nil, ErrTypes
	}
	return nil, errors.New(message)
}

const noOverload = "no such overload"

// ErrTypes is for what only the values can show.
var ErrTypes = errors.New(noOverload + ": an operator or function got a type that it does not take; convert it, as with string(x) or int(x)")
