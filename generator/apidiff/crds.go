package apidiff

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/terrakind/terrakind/generator/internal/crd"
	"github.com/terrakind/terrakind/internal/textfile"
)

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(name)))
}

func fromCRDs(root string) (*API, error) {
	api := &API{stored: stored{Kinds: map[string]fields{}}}
	resolved, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	err = filepath.WalkDir(resolved, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !isYAML(name) {
			return err
		}
		if err := api.addFile(name); err != nil {
			return fmt.Errorf("%s: %w", entry.Name(), err)
		}
		return nil
	})
	if err == nil && len(api.Kinds) == 0 {
		err = errors.New("there is no CustomResourceDefinition in it")
	}
	return api, err
}

func (a *API) addFile(name string) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if data, err = textfile.Decode(data); err != nil || !bytes.Contains(data, []byte("CustomResourceDefinition")) {
		return err
	}
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(data)); ; {
		var def extv1.CustomResourceDefinition
		if err := decoder.Decode(&def); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if def.Kind == "CustomResourceDefinition" {
			a.addDefinition(&def)
		}
	}
}

func (all fields) add(path string, s *extv1.JSONSchemaProps) {
	// It mirrors forProvider, so each change would be listed twice.
	if path == "spec.initProvider" {
		all[path] = &field{Type: s.Type}
		return
	}
	f := fromProps(s)
	all[path] = f
	if s.Items != nil && s.Items.Schema != nil {
		all.add(path+"[*]", s.Items.Schema)
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil {
		f.Type = "map"
		all.add(path+"[*]", s.AdditionalProperties.Schema)
	}
	for name, property := range s.Properties {
		all.add(join(path, name), &property)
	}
	all.require(path, &extv1.JSONSchemaProps{Required: s.Required})
	for _, demand := range s.AllOf {
		if len(demand.AnyOf) > 0 {
			demand = demand.AnyOf[0]
		}
		all.require(path, &demand)
	}
	for _, validation := range s.XValidations {
		rule, known := crd.ReadRule(validation.Message)
		subject := all[rule.Path]
		switch {
		case !known || subject == nil:
			f.Checks = append(f.Checks, validation.Rule)
		case rule.AtLeastOne != nil:
			subject.AtLeastOne = append(subject.AtLeastOne, rule.AtLeastOne)
		case rule.AtMostOne != nil:
			subject.AtMostOne = append(subject.AtMostOne, rule.AtMostOne)
		default:
			subject.Required = true
		}
	}
}

// require marks the fields that s requires, at any depth.
func (all fields) require(path string, s *extv1.JSONSchemaProps) {
	for _, name := range s.Required {
		if f := all[join(path, name)]; f != nil {
			f.Required = true
		}
	}
	if s.Items != nil && s.Items.Schema != nil {
		all.require(path+"[*]", s.Items.Schema)
	}
	for name, property := range s.Properties {
		all.require(join(path, name), &property)
	}
}

func fromProps(s *extv1.JSONSchemaProps) *field {
	f := &field{Type: s.Type, Targets: crd.ReadTargets(s.Description), Limits: map[string]float64{}}
	if s.XPreserveUnknownFields != nil && *s.XPreserveUnknownFields {
		f.Type = freeForm
	}
	if s.Default != nil {
		// Marshal drops the spacing. The text was decoded as JSON, so it cannot fail.
		compact, _ := json.Marshal(s.Default)
		f.Default = string(compact)
	}
	for _, value := range s.Enum {
		f.Enum = append(f.Enum, strings.Trim(string(value.Raw), `"`))
	}
	if values := crd.ReadAnyCase(s.Pattern); values != nil {
		f.Enum, f.AnyCase = values, true
	} else if s.Pattern != "" {
		f.Checks = append(f.Checks, s.Pattern)
	}
	if s.Format != "" {
		f.Checks = append(f.Checks, "format "+s.Format)
	}
	for name, limit := range map[string]*int64{
		"minItems": s.MinItems, "maxItems": s.MaxItems, "minLength": s.MinLength, "maxLength": s.MaxLength,
		"minProperties": s.MinProperties, "maxProperties": s.MaxProperties,
	} {
		if limit != nil {
			f.Limits[name] = float64(*limit)
		}
	}
	for name, limit := range map[string]*float64{"minimum": s.Minimum, "maximum": s.Maximum} {
		if limit != nil {
			f.Limits[name] = *limit
		}
	}
	return f
}
