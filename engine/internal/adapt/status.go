package adapt

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// ToStatus is [value.ToStatus] in the kind's released form.
func ToStatus(k *kind.Kind, state cty.Value) any { return Status(k, value.ToStatus(k.Schema, state)) }

// Status converts a status.atProvider that follows the kind's Schema.
func Status(k *kind.Kind, status any) any {
	values, ok := status.(map[string]any)
	if k.API == nil || !ok {
		return status
	}
	return (&scope{t: k.Schema, values: values}).show(k.API)
}

func (s *scope) show(api *kind.Type) map[string]any {
	status := map[string]any{}
	for i := range api.Fields {
		if f := &api.Fields[i]; !f.Is(kind.Sensitive | kind.Concealed | kind.Omitted) {
			if shown := s.showField(f); shown != nil {
				status[f.API] = shown
			}
		}
	}
	return status
}

func (s *scope) showField(f *kind.Field) any {
	c := converter{lossy: true, object: func(from, to *kind.Type, values map[string]any, _ string) (any, error) {
		shown := (&scope{t: from, values: values, outer: s}).show(to)
		if len(shown) == 0 && from == dissolved {
			return nil, nil
		}
		return shown, nil
	}}
	if adapter(f).Dissolved {
		shown, _ := c.convert(dissolved, f.Shown(), map[string]any{}, "") // A lossy conversion cannot fail.
		return shown
	}
	home, trail := s.find(f)
	if trail == nil {
		return nil
	}
	var raw any = home.values
	for _, step := range trail {
		if items, ok := raw.([]any); ok && len(items) > 0 {
			raw = items[0]
		}
		if _, unknown := raw.(value.Unknown); !unknown {
			values, _ := raw.(map[string]any)
			raw = values[step.API]
		}
	}
	released, present := forms(f, trail[len(trail)-1])
	shown, _ := c.convert(present, released, raw, "") // See above.
	return shown
}
