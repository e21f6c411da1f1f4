package inputs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/engine/internal/expression"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reference"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// DeleteValuesAnnotation keeps what values gave the arguments of a delete, whose sources may be gone by then.
const DeleteValuesAnnotation = "terrakind.io/delete-values"

// ExpressionsOf returns spec.values and spec.connectionKeys.
func ExpressionsOf(spec map[string]any) (e kind.Expressions) {
	if spec["values"] != nil || spec["connectionKeys"] != nil {
		_ = value.Recode(map[string]any{"values": spec["values"], "connectionKeys": spec["connectionKeys"]}, &e) // Admission has checked their types.
	}
	return e
}

// resolveValues sets fields of r.forProvider, and never of the object. A field whose value cannot be had is unknown.
func (r *Resolver) resolveValues(ctx context.Context) (problem error) {
	o := r.object
	r.forProvider = o.Section(ForProvider)
	var was map[string]any
	_ = value.Parse([]byte(o.GetAnnotations()[DeleteValuesAnnotation]), &was) // With a damaged one, the delete waits for the sources.
	now := map[string]any{}
	for i, entry := range ExpressionsOf(o.Spec).Values {
		where := fmt.Sprintf("spec.values[%d] (%s)", i, entry.Field)
		field, err := expression.ParseField(r.kind.APIType(), entry.Field)
		if err != nil {
			problem = worst(problem, refuse(where, err))
			continue
		}
		result, err := r.evaluate(ctx, entry, field, where)
		if key := entry.Field + "=" + entry.Expression; field.Top.Is(kind.OnDelete) && !field.Top.Is(kind.Concealed) {
			if _, kept := was[key]; err != nil && kept {
				result = was[key]
			}
			if _, unknown := result.(value.Unknown); !unknown {
				now[key] = result
			}
		}
		if problem = worst(problem, err); result == nil {
			continue
		}
		if r.forProvider, err = field.Set(r.forProvider, result); err != nil {
			problem = worst(problem, refuse(where, err))
		}
	}
	text := ""
	if len(now) > 0 {
		text = expression.Text(now)
	}
	return worst(problem, r.store(ctx, nil, map[string]string{DeleteValuesAnnotation: text}))
}

func refuse(where string, err error) error {
	return lifecycle.Errorf(lifecycle.Refused, "%s: %v", where, err)
}

// evaluate returns an Unknown beside any error.
func (r *Resolver) evaluate(ctx context.Context, entry kind.Value, field expression.Field, where string) (any, error) {
	variables, schemas, problem := r.readSources(ctx, entry, where)
	// A mistake is shown at once, and not only when the sources are ready.
	compiled, err := expression.Compile(entry.Expression, schemas)
	if err != nil {
		problem = worst(problem, refuse(where, err))
	}
	if problem != nil {
		return value.Unknown{}, problem
	}
	result, err := compiled.Evaluate(ctx, variables)
	if key, missing := errors.AsType[expression.MissingKeyError](err); missing && len(variables) > 0 {
		aliases := strings.Join(slices.Sorted(maps.Keys(variables)), " or ")
		return value.Unknown{}, lifecycle.WaitingFor("%s to have the key %q, for %s", aliases, string(key), where)
	}
	if err == nil {
		result, err = field.Fit(result)
	}
	if err != nil {
		return value.Unknown{}, refuse(where, err)
	}
	return result, nil
}

func (r *Resolver) readSources(ctx context.Context, entry kind.Value, where string) (variables map[string]any, schemas map[string]*kind.Type, problem error) {
	variables, schemas = map[string]any{}, map[string]*kind.Type{}
	namespace := r.object.GetNamespace()
	for _, alias := range slices.Sorted(maps.Keys(entry.From)) {
		var found *reference.Candidate
		gvk, key, err := locate(entry.From[alias], namespace)
		if schemas[alias] = r.targets.Schema(gvk); err == nil {
			found, err = r.targets.Source(ctx, gvk, key)
		}
		switch {
		case err != nil && lifecycle.AsError(err).Class == lifecycle.Waiting:
			err = fmt.Errorf("%w, for %s", err, where)
		case err != nil:
			err = fmt.Errorf("%s: from.%s: %w", where, alias, err)
		case found != nil && found.Ready:
			variables[alias] = found.Attributes()
		default:
			r.await(found)
			err = lifecycle.WaitingFor("%s", reference.Await(found, gvk.Kind, key.Namespace, key.Name, namespace, where))
		}
		problem = worst(problem, err)
	}
	return variables, schemas, problem
}
