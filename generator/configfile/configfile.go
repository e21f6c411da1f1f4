// Package configfile reads, from YAML, the corrections that package config can
// make without code. It is for providers that are run or packed with no Go module.
package configfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"

	ujconfig "github.com/crossplane/upjet/v2/pkg/config"
	"go.yaml.in/yaml/v3"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/generator/snapshot"
	"github.com/terrakind/terrakind/internal/textfile"
)

const (
	// format is the version of the file's form.
	format = 1
	// maxBytes is many times what corrections to all of AWS take.
	maxBytes = 4 << 20
)

// A File is a provider's corrections. The zero value has none.
type File struct {
	content
	name string
	tree yaml.Node
}

type content struct {
	Format int `yaml:"format"`
	// Name and Group are as Name and RootGroup in config.Provider.
	Name  string `yaml:"name"`
	Group string `yaml:"group"`
	// Kinds are Terraform names or globs, as for --kinds.
	Kinds     []string            `yaml:"kinds"`
	Rules     rules               `yaml:"rules"`
	Settings  settings            `yaml:"settings"`
	Resources map[string]resource `yaml:"resources"`
	Moved     map[string]string   `yaml:"moved"`
}

type rules struct {
	Services      bool                `yaml:"services"`
	Groups        map[string][]string `yaml:"groups"`
	Spellings     []string            `yaml:"spellings"`
	LocalFiles    []string            `yaml:"localFiles"`
	NotLocalFiles []string            `yaml:"notLocalFiles"`
	Sensitive     []string            `yaml:"sensitive"`
}

type settings struct {
	Sensitive map[string]bool `yaml:"sensitive"`
	Pod       map[string]bool `yaml:"pod"`
}

type resource struct {
	Kind                 string               `yaml:"kind"`
	Group                string               `yaml:"group"`
	ExternalName         externalName         `yaml:"externalName"`
	Implicit             bool                 `yaml:"implicit"`
	References           map[string]reference `yaml:"references"`
	Sensitive            []string             `yaml:"sensitive"`
	Concealed            []string             `yaml:"concealed"`
	NotSecret            []string             `yaml:"notSecret"`
	OnDelete             map[string]bool      `yaml:"onDelete"`
	Safe                 map[string]string    `yaml:"safe"`
	Health               *config.Health       `yaml:"health"`
	Stateless            *bool                `yaml:"stateless"`
	Versioned            *bool                `yaml:"versioned"`
	NeedsConsent         *bool                `yaml:"needsConsent"`
	Omit                 []string             `yaml:"omit"`
	Connection           map[string]string    `yaml:"connection"`
	AutoGeneratePassword string               `yaml:"autoGeneratePassword"`
	Columns              []config.Column      `yaml:"columns"`
	ExactlyOneOf         [][]string           `yaml:"exactlyOneOf"`
	AtLeastOneOf         [][]string           `yaml:"atLeastOneOf"`
	Conflicts            [][]string           `yaml:"conflicts"`
}

type reference struct {
	Resource  string `yaml:"resource"`
	Attribute string `yaml:"attribute"`
	Ref       string `yaml:"ref"`
	Selector  string `yaml:"selector"`
}

// Read reads a file. It checks the form; Apply and the generator check the content.
func Read(name string) (*File, error) {
	text, err := textfile.Read(name)
	if err != nil {
		return nil, err
	}
	if len(text) > maxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, maxBytes>>20)
	}
	f := &File{name: name}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	err = decoder.Decode(&f.content)
	switch {
	case f.Format > format:
		return nil, fmt.Errorf("%s has format %d and this terrakind reads format %d: upgrade terrakind", name, f.Format, format)
	case err != nil && !errors.Is(err, io.EOF):
		return nil, f.formError(err)
	}
	for {
		var next yaml.Node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF):
			return f, yaml.Unmarshal(text, &f.tree)
		case err != nil:
			return nil, f.formError(err)
		case next.Content[0].Tag != "!!null":
			return nil, fmt.Errorf("%s:%d: a second document starts here: put all entries in one", name, next.Line)
		}
	}
}

var (
	yamlLine   = regexp.MustCompile(`^(?:yaml: )?line (\d+): `)
	unknownKey = regexp.MustCompile(`field (.*) not found in type \S+$`)
	wrongType  = regexp.MustCompile("cannot unmarshal !!\\w+ (`.*` )?into (\\[\\]|bool|string|int)?.*$")
	typeWords  = map[string]string{"[]": "a list", "bool": "true or false", "string": "text", "int": "a number", "": "keys and values"}
)

// formError words the YAML library's errors without its Go types.
func (f *File) formError(err error) error {
	lines := []string{err.Error()}
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		lines = several.Errors
	}
	var errs []error
	for _, line := range lines {
		place := f.name
		if found := yamlLine.FindStringSubmatch(line); found != nil {
			place, line = place+":"+found[1], line[len(found[0]):]
		}
		if found := wrongType.FindStringSubmatch(line); found != nil {
			line = "the value " + found[1] + "must be " + typeWords[found[2]]
		}
		errs = append(errs, fmt.Errorf("%s: %s", place, unknownKey.ReplaceAllString(line, `there is no key "$1" here`)))
	}
	return errors.Join(errs...)
}

// Apply adds the corrections to the config and the options of the provider that s describes.
// Pass the errors of generating with them to [File.Locate].
func (f *File) Apply(s *snapshot.Snapshot, p *config.Provider, o *generator.Options) error {
	o.Settings = &generator.Settings{Sensitive: f.Settings.Sensitive, Pod: f.Settings.Pod}
	p.Moved = f.Moved
	p.Rules = config.Rules{
		Services: f.Rules.Services, Groups: f.Rules.Groups, Spellings: f.Rules.Spellings,
		LocalFiles: f.Rules.LocalFiles, NotLocalFiles: f.Rules.NotLocalFiles, Sensitive: f.Rules.Sensitive,
		NameArguments: map[string]string{}, IDTemplates: map[string]string{},
	}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(f.Resources)) {
		r := f.Resources[name]
		p.Resources = append(p.Resources, r.config(name))
		errs = append(errs, r.ExternalName.apply(s, name, &p.Rules))
	}
	return f.Locate(errors.Join(errs...))
}

func (r resource) config(name string) config.Resource {
	entry := config.Resource{
		Name: name, Group: r.Group, Kind: r.Kind, Implicit: r.Implicit, Sensitive: r.Sensitive, Omit: r.Omit,
		Connection: r.Connection, AutoGeneratePassword: r.AutoGeneratePassword, Columns: r.Columns,
		ExactlyOneOf: r.ExactlyOneOf, AtLeastOneOf: r.AtLeastOneOf, Conflicts: r.Conflicts,
		Concealed: r.Concealed, NotSecret: r.NotSecret, OnDelete: r.OnDelete, Safe: r.Safe,
		Health: r.Health, Stateless: r.Stateless, Versioned: r.Versioned, NeedsConsent: r.NeedsConsent,
		References: ujconfig.References{},
	}
	for path, ref := range r.References {
		converted := ujconfig.Reference{TerraformName: ref.Resource, RefFieldName: ref.Ref, SelectorFieldName: ref.Selector}
		if ref.Attribute != "" {
			converted.Extractor = fmt.Sprintf("ExtractParamPath(%q,true)", ref.Attribute)
		}
		entry.References[path] = converted
	}
	return entry
}
