package model

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"

	ujconfig "github.com/crossplane/upjet/v2/pkg/config"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/probe"
)

// kind returns the model of a resource, without its references: those need their targets' models.
func (b *builder) kind(resource string) *Kind {
	if k := b.kinds[resource]; k != nil {
		return k
	}
	b.complete(resource)
	entry, inferred := b.entries[resource], b.inferred[resource]
	k := &Kind{
		Resource: resource, Service: inferred.Group, Group: groupOf(b.provider, inferred.Group), Name: inferred.Kind, Plural: inferred.Plural,
		inferredName: inferred.NameArgument,
	}
	b.kinds[resource] = k
	if now := b.presentName(resource); now == "" {
		was := b.Kinds[resource]
		k.Removed, k.Schema = b.removedIn(was.Fate), objectFromRecord(&was.Object)
	} else {
		b.fromSnapshot(k, now)
		b.settle(k, entry)
	}
	b.publish(k, entry)
	if k.Removed == "" {
		var err error
		if k.Schema, k.API, err = b.keep(resource, entry, k.Schema); err != nil {
			b.fatal = append(b.fatal, err)
		}
	}
	b.addColumns(k, entry)
	b.readExamples(k, entry)
	return k
}

// settle applies the rules and the config to the provider's schema of a resource.
func (b *builder) settle(k *Kind, entry config.Resource) {
	b.hide(k, entry)
	b.applyRules(k)
	b.conceal(k, entry)
	if k.IsLookup() {
		b.checkLookup(entry)
		b.askConsent(k, entry)
	} else {
		b.identify(k, entry)
		b.protect(k, entry)
		b.classify(k, entry)
	}
	limitSize(k.Schema)
	b.constrain(k, entry)
}

func (b *builder) readExamples(k *Kind, entry config.Resource) {
	b.fault(k.Resource, "Example", yaml.UnmarshalStrict([]byte(entry.Example), &k.Example))
	k.Variants = map[string]map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(entry.ExampleVariants)) {
		var values map[string]any
		b.fault(k.Resource, fmt.Sprintf("ExampleVariants[%q]", name), yaml.UnmarshalStrict([]byte(entry.ExampleVariants[name]), &values))
		k.Variants[name] = values
	}
}

// fromSnapshot takes the provider's present name for the resource.
func (b *builder) fromSnapshot(k *Kind, resource string) {
	schema := b.snapshot.Schema
	s := schemaOf(schema, resource)
	k.Description, k.Deprecated, k.Page = Prose(s.Block.Description), s.Block.Deprecated, b.page(resource)
	k.Schema, k.SchemaVersion = named(fromSchema(s)), int64(s.Version)
	if resource != k.Resource {
		k.RenamedTo = resource
	}
	if identity := schema.ResourceIdentitySchemas[resource]; identity != nil {
		k.Identity, k.IdentityVersion = named(fromIdentity(identity)), int64(identity.Version)
	}
	if list := schema.ListResourceSchemas[resource]; list != nil {
		k.ListQuery = named(fromSchema(list))
	}
}

func (b *builder) facts(k *Kind) probe.Resource {
	return b.snapshot.Facts[cmp.Or(k.RenamedTo, k.Resource)]
}

// hide applies the config's Sensitive and Omit.
func (b *builder) hide(k *Kind, entry config.Resource) {
	mark := func(setting string, paths []string, flag kind.Flags) {
		for _, path := range paths {
			f, err := k.Schema.find(path)
			switch {
			case err != nil:
			case f.Is(flag):
				err = errors.New("the entry does nothing: the schema or an earlier entry says so already")
			case flag == kind.Omitted && f.Is(kind.Required):
				err = errors.New("the provider requires this argument")
			default:
				f.Flags |= flag
			}
			b.fault(k.Resource, fmt.Sprintf("%s %q", setting, path), err)
		}
	}
	mark("Sensitive", entry.Sensitive, kind.Sensitive)
	mark("Omit", entry.Omit, kind.Omitted)
}

// applyRules applies what was inferred and probed about fields, and the provider-wide settings.
func (b *builder) applyRules(k *Kind) {
	each := func(paths []string, change func(*Field)) {
		for _, path := range paths {
			if f, err := k.Schema.find(path); err == nil {
				change(f)
			}
		}
	}
	inferred, facts := b.inferred[k.Resource], b.facts(k)
	each(inferred.LocalFiles, func(f *Field) { f.Flags |= kind.Omitted })
	each(facts.Single, func(f *Field) { f.set(kind.Single, f.Type.IsList() && f.Type.Elem.Shape == kind.ShapeObject) })
	for path, companions := range facts.Companions {
		each([]string{path}, func(f *Field) { f.Companions = companions })
	}
	for path, allowed := range facts.Allowed {
		each([]string{path}, func(f *Field) { f.Allowed = allowed })
	}
	each(facts.Whole, func(f *Field) { f.Whole = true })
	each(facts.Replaces, func(f *Field) { f.Replaces = true })
	each(facts.MayReplace, func(f *Field) { f.MayReplace = true })
	for path, r := range facts.Ranges {
		each([]string{path}, func(f *Field) { f.Range = r })
	}
	for path, value := range facts.Defaults {
		each([]string{path}, func(f *Field) { f.ProviderDefault = value })
	}

	each(b.config.Outputs, func(f *Field) { f.Flags &^= kind.Optional })
	// The plugin SDK gives every resource an optional id that nothing may set.
	// Many data sources search by theirs.
	if id := k.Schema.Field("id"); id != nil && id.Is(kind.Computed) && !k.IsLookup() {
		id.Flags &^= kind.Optional
	}
	if region := b.config.Region; region != nil {
		each([]string{region.Argument}, func(f *Field) {
			if f.Type.Shape == kind.ShapeString {
				f.Default = "the ProviderConfig's"
			}
		})
	}
}

// identify settles the name argument and the ID.
func (b *builder) identify(k *Kind, entry config.Resource) {
	inferred, external := b.inferred[k.Resource], entry.ExternalName
	k.NameArgument, k.NameAlternatives = inferred.NameArgument, inferred.NameAlternatives
	k.Implicit = inferred.Implicit || entry.Implicit
	if external.GetIDFn == nil {
		k.IDTemplate = inferred.IDTemplate
	}
	b.fault(k.Resource, "ExternalName", ignoredIn(external))
	for _, path := range external.IdentifierFields {
		_, err := k.Schema.find(path)
		b.fault(k.Resource, "ExternalName", err)
	}
	// upjet's constructors list the name argument first, then its alternatives.
	if names := external.OmittedFields; len(names) > 0 && names[0] != k.NameArgument {
		k.NameArgument = names[0]
		k.NameAlternatives = slices.DeleteFunc(slices.Clone(names[1:]), func(name string) bool { return k.Schema.Field(name) == nil })
		if k.NameArgument != "" && !slices.Contains(external.IdentifierFields, k.NameArgument) {
			_, err := k.Schema.member(k.NameArgument)
			if b.fault(k.Resource, "ExternalName", err) {
				k.NameArgument = ""
			}
		}
	}
	if f := k.Schema.Field(k.NameArgument); f != nil {
		f.Default = "the external name, then to metadata.name"
	}
}

// ignoredIn refuses the settings of upjet's that the engine does not act on.
func ignoredIn(e ujconfig.ExternalName) error {
	// upjet's constructors omit the name argument and its prefix, which tells us the name argument.
	names := e.OmittedFields
	switch {
	case e.IsNotFoundDiagnosticFn != nil:
		return errors.New("IsNotFoundDiagnosticFn is not supported: match the error with the provider's MalformedID")
	case len(names) > 0 && !slices.Equal(names, []string{names[0], names[0] + "_prefix"}[:min(2, len(names))]):
		return errors.New("OmittedFields can have only the name argument and its _prefix, which stay in the API: leave fields out with Omit")
	case e.GetIDFn == nil && !reflect.ValueOf(e).IsZero():
		return errors.New("GetIDFn is missing, and the rest means nothing without it: start from one of upjet's constructors")
	default:
		return nil
	}
}

// constrain records which arguments need or exclude each other.
func (b *builder) constrain(k *Kind, entry config.Resource) {
	add := func(paths []string, atLeast, atMost bool) error {
		parent, group, err := k.Schema.siblings(paths)
		if err != nil {
			return err
		}
		if atLeast {
			parent.AtLeastOne = appendGroup(parent.AtLeastOne, group)
		}
		if atMost {
			parent.AtMostOne = appendGroup(parent.AtMostOne, group)
		}
		return nil
	}
	for _, paths := range entry.ExactlyOneOf {
		b.fault(k.Resource, fmt.Sprintf("ExactlyOneOf %q", paths), add(paths, true, true))
	}
	for _, paths := range entry.AtLeastOneOf {
		b.fault(k.Resource, fmt.Sprintf("AtLeastOneOf %q", paths), add(paths, true, false))
	}
	for _, paths := range entry.Conflicts {
		b.fault(k.Resource, fmt.Sprintf("Conflicts %q", paths), add(paths, false, true))
	}

	// A fact may name fields that the API leaves out. What remains of it still holds.
	inSpec := func(paths []string) []string {
		return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
			_, _, err := k.Schema.argument(path)
			return err != nil
		})
	}
	facts := b.facts(k)
	for _, paths := range facts.AtLeastOne {
		_ = add(inSpec(paths), true, false)
	}
	for _, paths := range facts.Conflicts {
		_ = add(inSpec(paths), false, true)
	}
}

// siblings returns the arguments at the paths, sorted by name, and the one object that has them.
func (t *Type) siblings(paths []string) (parent *Type, group []*Field, err error) {
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		around, f, err := t.argument(path)
		if err != nil {
			return nil, nil, err
		}
		if parent != nil && around != parent {
			return nil, nil, errors.New("the arguments are not in the same block")
		}
		parent, group = around, append(group, f)
	}
	if len(group) < 2 {
		return nil, nil, errors.New("a group needs two arguments or more")
	}
	return parent, group, nil
}

func appendGroup(groups [][]*Field, group []*Field) [][]*Field {
	if slices.ContainsFunc(groups, func(g []*Field) bool { return slices.Equal(g, group) }) {
		return groups
	}
	return append(groups, group)
}

var (
	lowerCamel = regexp.MustCompile(`^[a-z][a-zA-Z0-9]*$`)
	secretKey  = regexp.MustCompile(`^[-._a-zA-Z0-9]+$`)
	specFields = []string{"deletionPolicy", "forProvider", "initProvider", "managementPolicies", "providerConfigRef", "writeConnectionSecretToRef"}
)

// publish applies the settings about Secrets.
func (b *builder) publish(k *Kind, entry config.Resource) {
	k.Connection, k.GeneratedPassword, k.ExtraSecret = maps.Clone(entry.Connection), entry.AutoGeneratePassword, entry.ExtraSecret
	for _, key := range slices.Sorted(maps.Keys(k.Connection)) {
		_, err := k.Schema.locate(k.Connection[key])
		if !secretKey.MatchString(key) {
			err = errors.New("a Secret's key has only letters, digits, '-', '_' and '.'")
		}
		if b.fault(k.Resource, fmt.Sprintf("Connection[%q]", key), err) {
			delete(k.Connection, key)
		}
	}
	if k.GeneratedPassword != "" {
		f, err := k.Schema.member(k.GeneratedPassword)
		if err == nil && (!f.InSpec() || !f.Is(kind.Sensitive) || f.Type.Shape != kind.ShapeString) {
			err = fmt.Errorf("%s is not a sensitive string argument", f.Name)
		}
		if b.fault(k.Resource, "AutoGeneratePassword", err) {
			k.GeneratedPassword = ""
		}
	}
	if s := k.ExtraSecret; s != nil {
		if !lowerCamel.MatchString(s.Field) || slices.Contains(specFields, s.Field) {
			b.fault(k.Resource, "ExtraSecret.Field", fmt.Errorf("%q must be a lowerCamel name that the spec does not have yet", s.Field))
		}
		if s.Publish == nil {
			b.fault(k.Resource, "ExtraSecret.Publish", errors.New("it is missing, so nothing would fill the Secret"))
		}
	}
}

func (b *builder) addColumns(k *Kind, entry config.Resource) {
	for _, column := range entry.Columns {
		at, err := k.APIType().observed(column.Path)
		if column.Name == "" {
			err = errors.New("a column needs a name")
		}
		if !b.fault(k.Resource, fmt.Sprintf("Columns %q", column.Name), err) {
			k.Columns = append(k.Columns, Column{Name: column.Name, Path: at.path, Shape: at.typ.Shape})
		}
	}
}
