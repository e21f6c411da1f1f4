package terraform

import (
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/protocol"
)

// checkPlan refuses a plan that Terraform would: one that gives an argument a value which is neither the config's nor the prior one.
func checkPlan(t *kind.Type, prior, config cty.Value, plan *protocol.Plan) error {
	if plan.Planned.IsNull() {
		return providerFault("planned to delete a resource that is to stay")
	}
	return eachValue(t, config, plan.Legacy, func(path string, f *kind.Field, given cty.Value) error {
		planned := value.Get(plan.Planned, path)
		switch {
		case f.Is(kind.WriteOnly), given.IsNull() && (f.Is(kind.Computed) || planned.IsNull()), !given.IsWhollyKnown():
			return nil
		case planned.RawEquals(given), !given.IsNull() && planned.RawEquals(value.Get(prior, path)):
			return nil
		default:
			return providerFault("planned a value for %s that the spec does not ask for", value.APIPath(t, path))
		}
	})
}

// checkResult objects to a result that Terraform would: one that is not what was planned. Unless it is missing, it is stored all the same.
func checkResult(t *kind.Type, plan *protocol.Plan, result cty.Value) error {
	switch {
	case plan.Planned.IsNull() && !result.IsNull():
		return providerFault("reported a delete as done, but still has the resource")
	case !plan.Planned.IsNull() && result.IsNull():
		// This is no refusal, since something may have been made.
		return errors.New("the provider reported success, but no resource")
	}
	return eachValue(t, plan.Planned, plan.Legacy, func(path string, _ *kind.Field, planned cty.Value) error {
		if got := value.Get(result, path); planned.IsWhollyKnown() && !planned.RawEquals(got) && (!planned.IsNull() || !got.IsNull()) {
			return providerFault("gave %s another value than it had planned", value.APIPath(t, path))
		}
		return nil
	})
}

// eachValue checks the fields that hold no objects. It stays out of sets, whose items cannot be paired.
func eachValue(t *kind.Type, v cty.Value, legacy bool, check func(string, *kind.Field, cty.Value) error) (err error) {
	if legacy {
		return nil
	}
	value.Walk(t, v, func(path string, f *kind.Field, inner cty.Value) bool {
		leaf := f.Type
		for leaf.Elem != nil {
			leaf = leaf.Elem
		}
		if err == nil && leaf.Shape != kind.ShapeObject && leaf.Shape != kind.ShapeDynamic {
			err = check(path, f, inner)
		}
		return err == nil && (f.Type.Shape == kind.ShapeObject || f.Type.Shape == kind.ShapeList)
	})
	return err
}

func providerFault(format string, arguments ...any) error {
	return protocol.Refusal{{Summary: "the Terraform provider " + fmt.Sprintf(format, arguments...) + ", which is a bug in the provider"}}
}
