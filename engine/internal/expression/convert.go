package expression

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/terrakind/terrakind/engine/internal/value"
)

// toCEL makes whole numbers ints, so that port + 1 works.
func toCEL(v any) any {
	switch v := v.(type) {
	case value.Unknown:
		return types.NewUnknown(0, nil)
	case json.Number:
		if whole, err := v.Int64(); err == nil {
			return whole
		}
		float, _ := v.Float64() // It was read as a number.
		return float
	case []any:
		items := make([]any, len(v))
		for i := range v {
			items[i] = toCEL(v[i])
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(v))
		for key := range v {
			entries[key] = toCEL(v[key])
		}
		return entries
	default:
		return v
	}
}

var errUnknown = errors.New("a part is unknown")

// fromCEL returns an Unknown if any part is.
func fromCEL(result ref.Val) (any, error) {
	if size(result, maxResult) > maxResult {
		return nil, fmt.Errorf("the result is over %d MiB", maxResult>>20)
	}
	plain, err := toJSON(result)
	if errors.Is(err, errUnknown) {
		return value.Unknown{}, nil
	}
	return plain, err
}

// toJSON is not CEL's own conversion, which rounds large integers or quotes them.
func toJSON(v ref.Val) (any, error) {
	switch v := v.(type) {
	case *types.Unknown:
		return nil, errUnknown
	case types.Null:
		return nil, nil
	case *types.Optional:
		if !v.HasValue() {
			return nil, nil
		}
		return toJSON(v.GetValue())
	case types.String, types.Bool:
		return v.Value(), nil
	case types.Int, types.Uint:
		return json.Number(fmt.Sprint(v.Value())), nil
	case types.Double:
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return nil, errors.New("the result has a number that is not finite")
		}
		text, err := json.Marshal(float64(v))
		return json.Number(text), err
	case traits.Mapper:
		return mapToJSON(v)
	case traits.Lister:
		items := []any{}
		for it := v.Iterator(); it.HasNext() == types.True; {
			item, err := toJSON(it.Next())
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		return items, nil
	default:
		return nil, fmt.Errorf("the result has a value of type %s; make it text with string(x)", v.Type().TypeName())
	}
}

func mapToJSON(m traits.Mapper) (_ any, err error) {
	entries := map[string]any{}
	for it := m.Iterator(); it.HasNext() == types.True && err == nil; {
		key := it.Next()
		name, ok := key.(types.String)
		if !ok {
			return nil, fmt.Errorf("the result has a map with a key of type %s; keys must be strings", key.Type().TypeName())
		}
		entries[string(name)], err = toJSON(m.Get(key))
	}
	return entries, err
}

// Text returns a string as it is, and any other result as JSON with its keys in order.
func Text(result any) string {
	if text, ok := result.(string); ok {
		return text
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(result) // Evaluate returns only what encodes.
	return strings.TrimSuffix(text.String(), "\n")
}
