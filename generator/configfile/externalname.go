package configfile

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/template"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/infer"
	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/generator/snapshot"
)

// An externalName becomes rules, which end up in the kind's table. upjet's
// ExternalName is made of functions, which a bundle cannot hold.
type externalName struct {
	// Either may be "", for none.
	NameArgument *string `yaml:"nameArgument"`
	IDTemplate   *string `yaml:"idTemplate"`
}

func (e externalName) apply(s *snapshot.Snapshot, resource string, rules *config.Rules) error {
	switch {
	case e == externalName{}:
		return nil
	case strings.HasPrefix(resource, infer.DataPrefix):
		return fmt.Errorf("%s: externalName: the entry does nothing: a data source is only read", resource)
	case s.Schema.ResourceSchemas[resource] == nil:
		return nil // The generator reports it, with a suggestion.
	}
	schema, short := model.Bare(s, resource), infer.Short(resource)
	var errs []error
	if name := e.NameArgument; name != nil {
		rules.NameArguments[short] = *name
		if f := schema.Field(*name); *name != "" && (f == nil || !f.InSpec() || f.Type.Shape != kind.ShapeString || f.Is(kind.Sensitive)) {
			errs = append(errs, fmt.Errorf("%s: externalName: nameArgument %q is not a top-level string argument that may be shown", resource, *name))
		}
	}
	if text := e.IDTemplate; text != nil {
		rules.IDTemplates[short] = *text
		if err := checkTemplate(*text, schema, model.BareSettings(s)); err != nil {
			errs = append(errs, fmt.Errorf("%s: externalName: idTemplate %q: %w", resource, *text, err))
		}
	}
	return errors.Join(errs...)
}

// checkTemplate runs the template with every value set, so that it fails only for a name that nothing has.
func checkTemplate(text string, schema, settings *model.Type) error {
	parsed, err := template.New("ID").Option("missingkey=error").Funcs(template.FuncMap{"ToLower": strings.ToLower, "ToUpper": strings.ToUpper}).Parse(text)
	if err != nil {
		return err
	}
	return parsed.Execute(io.Discard, map[string]any{
		"external_name": "name", "parameters": sample(schema), "setup": map[string]any{"configuration": sample(settings)},
	})
}

func sample(t *model.Type) any {
	switch {
	case t.IsList():
		return []any{sample(t.Elem)}
	case t.Shape == kind.ShapeObject || t.Shape == kind.ShapeMap:
		values := map[string]any{}
		for _, f := range t.Fields {
			// An ID is shown, so it must not hold a secret.
			if !f.Is(kind.Sensitive) {
				values[f.Name] = sample(f.Type)
			}
		}
		return values
	default:
		return "value"
	}
}
