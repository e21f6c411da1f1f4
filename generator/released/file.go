package released

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/textfile"
)

const (
	// firstWord and format open a record.
	firstWord, format = "terrakind-api", "1"
	staleWord         = "stale"
	// MaxBytes is over ten times the record of all of AWS.
	MaxBytes = 128 << 20

	heading = `# The released API, which the generator keeps to and keeps current. Commit it with the generated files.
# To give up a kind or a field, delete its line and generate. Manifests that use it then stop working.
`
)

func (a *API) words() []word {
	return []word{{"version", (*text)(&a.Version)}, {"schema", (*text)(&a.Schema)}}
}

// Encode returns the record's text. The same API always gives the same bytes.
func (a *API) Encode() []byte {
	var out strings.Builder
	out.WriteString(heading + firstWord + " " + format)
	writeWords(&out, a.words())
	for _, fault := range a.Stale {
		out.WriteString(staleWord + " " + fault + "\n")
	}
	for _, resource := range slices.Sorted(maps.Keys(a.Kinds)) {
		k := a.Kinds[resource]
		out.WriteString("\n" + escape(resource))
		writeWords(&out, k.words())
		k.write(&out, escape(resource)+" ")
	}
	return []byte(out.String())
}

func (o *Object) write(out *strings.Builder, start string) {
	for _, f := range o.Fields {
		out.WriteString(start + f.SpecName + " " + escape(f.Name) + " " + f.Type.String())
		writeWords(out, f.words(nil))
		f.write(out, start+f.SpecName+".")
	}
}

// Read decodes a record. An empty one has no kinds.
func Read(data []byte) (*API, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the record of the released API is larger than the limit of %d MiB", MaxBytes>>20)
	}
	data, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("the record of the released API: %w", err)
	}
	a, opened, n := &API{Kinds: map[string]*Kind{}}, false, 0
	for line := range strings.Lines(string(data)) {
		n++
		switch parts := strings.Fields(line); {
		case len(parts) == 0 || parts[0][0] == '#':
		case !opened:
			opened, err = true, a.readFirst(parts)
		default:
			err = a.readLine(parts)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d of the released API: %w; only delete whole lines, and take others back from version control", n, err)
		}
	}
	return a, nil
}

func (a *API) readFirst(parts []string) error {
	switch {
	case len(parts) < 2 || parts[0] != firstWord:
		return fmt.Errorf("a record starts with %q", firstWord+" "+format)
	case parts[1] != format:
		return fmt.Errorf("it has format %s and this terrakind reads format %s, so upgrade terrakind", parts[1], format)
	}
	return readWords(parts[2:], a.words())
}

func (a *API) readLine(parts []string) error {
	resource, err := url.PathUnescape(parts[0])
	switch {
	case err != nil:
		return err
	case resource == staleWord:
		a.Stale = append(a.Stale, strings.Join(parts[1:], " "))
		return nil
	case len(parts) > 1 && !strings.Contains(parts[1], "="):
		return a.readField(resource, parts[1:])
	case a.Kinds[resource] != nil:
		return fmt.Errorf("%s is there twice", resource)
	}
	k := &Kind{}
	a.Kinds[resource] = k
	if err := readWords(parts[1:], k.words()); err != nil {
		return err
	}
	if resource != Settings && (!identifier.MatchString(k.Name) || !identifier.MatchString(k.Plural) || !identifier.MatchString("x"+k.Service)) {
		return fmt.Errorf("%s has no valid kind, group or plural", resource)
	}
	return nil
}

// identifier matches the names that end up in Go source and in CEL.
var identifier = regexp.MustCompile(`^\w+$`)

// readField passes over a field whose kind or block has lost its line, since that drops all that is in it.
func (a *API) readField(resource string, parts []string) (err error) {
	if len(parts) < 3 {
		return errors.New("a field needs its path, Terraform's name and a type")
	}
	path := strings.Split(parts[0], ".")
	f := &Field{SpecName: path[len(path)-1]}
	if f.Name, err = url.PathUnescape(parts[1]); err != nil {
		return err
	}
	if f.Type, err = readType(parts[2]); err != nil {
		return err
	}
	if err := readWords(parts[3:], f.words(make([]word, 0, 24))); err != nil {
		return err
	}
	if !identifier.MatchString(f.API()) {
		return fmt.Errorf("%q is no name of a field", f.SpecName)
	}
	if a.Kinds[resource] == nil {
		return nil
	}
	parent := &a.Kinds[resource].Object
	for _, name := range path[:len(path)-1] {
		block := parent.field(name)
		if block == nil {
			return nil
		}
		parent = &block.Object
	}
	if parent.field(f.SpecName) != nil {
		return fmt.Errorf("%s %s is there twice", resource, parts[0])
	}
	parent.Fields = append(parent.Fields, f)
	return nil
}

func readType(text string) (Type, error) {
	names := strings.Split(strings.ToLower(text), "/")
	t := make(Type, len(names))
	for i, name := range names {
		shape := slices.Index(shapeNames, name)
		t[i] = kind.Shape(shape)
		if holds := t[i] == kind.ShapeList || t[i] == kind.ShapeMap; shape < 0 || name == "" || holds != (i < len(names)-1) {
			return nil, fmt.Errorf("%q is no type", text)
		}
	}
	return t, nil
}
