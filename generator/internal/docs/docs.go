// Package docs takes descriptions from a Terraform provider's Markdown pages,
// since most schemas have few of their own.
//
// The pages follow habits rather than a format, so the schema leads: a bullet
// describes a field only if the block that is being talked about has that field.
package docs

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/internal/textfile"
)

// maxPage bounds a file, far above the longest pages of public providers.
const maxPage = 16 << 20

// dataFolders hold the pages of data sources.
var dataFolders = []string{"d", "data-sources"}

// otherFolders hold pages that are named like resources' and are about something else.
var otherFolders = []string{"ephemeral-resources", "list-resources", "actions", "functions", "guides", "cdktf", "vendor", ".git"}

// Apply describes the provider's kinds from their pages, at any depth below dir.
func Apply(p *model.Provider, dir string) error {
	folder := os.DirFS(dir)
	pages, err := index(folder)
	if err != nil {
		return fmt.Errorf("read the docs in %s: %w", dir, err)
	}
	found := false
	for k := range p.Kinds() {
		full, data := k.DataSource()
		_, short, _ := strings.Cut(full, "_")
		name := cmp.Or(pages[subject{short, data}], pages[subject{full, data}])
		if name == "" {
			continue
		}
		text, err := read(folder, name)
		if err != nil {
			return fmt.Errorf("read the docs in %s: %w", dir, err)
		}
		describe(k, text)
		found = true
	}
	if !found {
		return fmt.Errorf("%s has no page for any of the resources: give the provider's docs or website/docs folder", dir)
	}
	return nil
}

// A subject is a resource or a data source, by its page's name without extensions.
type subject struct {
	name string
	data bool
}

// index finds the path of each subject's page.
func index(folder fs.FS) (map[subject]string, error) {
	pages := map[subject]string{}
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch lower := strings.ToLower(path.Base(name)); {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(otherFolders, lower):
			return fs.SkipDir
		case path.Ext(lower) == ".md" || path.Ext(lower) == ".markdown":
			stem, _, _ := strings.Cut(lower, ".")
			pages[subject{stem, slices.Contains(dataFolders, strings.ToLower(path.Base(path.Dir(name))))}] = name
		}
		return nil
	})
	return pages, err
}

func read(folder fs.FS, name string) (string, error) {
	if info, err := fs.Stat(folder, name); err == nil && info.Size() > maxPage {
		return "", fmt.Errorf("%s is larger than the limit of %d MiB", name, maxPage>>20)
	}
	data, err := fs.ReadFile(folder, name)
	if err == nil {
		data, err = textfile.Decode(data)
	}
	return string(data), err
}

var (
	bullet  = regexp.MustCompile("^(\\s*)[*+-]\\s+`(\\w+)`(.*)")
	heading = regexp.MustCompile(`^(#+)\s+(.*)`)
	// intro matches "A `rule` block supports the following:" and its like.
	intro    = regexp.MustCompile("(?i)^(\\w+\\s+){0,3}`.*\\b(supports?|exports?|contains?|consists?|following)\\b.*:$")
	quoted   = regexp.MustCompile("`([\\w.]+)`")
	filler   = regexp.MustCompile(`\b(configuration block|blocks?|arguments?|reference|attributes?)\b`)
	preamble = regexp.MustCompile(`(?i)^[\s:–-]*(\((optional|required|computed|string|number|boolean|block|attributes|list|set|map|dynamic|object)\b[^)]*\)[\s:–-]*)*`)
	seeBelow = regexp.MustCompile(`\(see \[below[^)]*\)\)`)
)

// A page is the state of reading one resource's page.
type page struct {
	root *model.Type
	// blocks has every nested object by the name of its field, and by its dotted path.
	blocks map[string][]*model.Type
	// about are the objects that the current list is about, and inner those of its last outer bullet.
	about, inner []*model.Type
	described    map[*model.Field]bool
}

func describe(k *model.Kind, text string) {
	p := &page{root: k.APIType(), blocks: map[string][]*model.Type{}, described: map[*model.Field]bool{}}
	p.collect(k.APIType(), "")
	inCode, afterTitle := false, false
	for _, line := range paragraphs(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			inCode = !inCode
			continue
		}
		if inCode {
			continue
		}
		if m := heading.FindStringSubmatch(line); m != nil {
			afterTitle = len(m[1]) == 1
			p.enter(m[2], len(m[1]) <= 2)
		} else if m := bullet.FindStringSubmatch(line); m != nil {
			p.bullet(len(m[1]) > 1, m[2], m[3])
		} else if intro.MatchString(line) {
			p.enter(line, false)
		} else if afterTitle && !strings.ContainsAny(line[:1], "~-!<>") {
			k.Description, afterTitle = clean(line), false
		}
	}
}

// paragraphs returns the lines that are not blank, each joined with those that continue it.
func paragraphs(text string) []string {
	var groups [][]string
	open := false
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\r\n")
		start := strings.TrimSpace(line)
		fence := strings.HasPrefix(start, "```")
		switch {
		case start == "":
		case open && !fence && !strings.ContainsAny(start[:1], "#*+-~<") && !intro.MatchString(line):
			groups[len(groups)-1] = append(groups[len(groups)-1], start)
		default:
			groups = append(groups, []string{line})
		}
		open = start != "" && !fence && start[0] != '#' && start != "---"
	}
	joined := make([]string, len(groups))
	for i, group := range groups {
		joined[i] = strings.Join(group, " ")
	}
	return joined
}

func (p *page) collect(obj *model.Type, prefix string) {
	for _, f := range obj.Fields {
		if nested := f.Nested(); nested != nil {
			p.blocks[f.Name] = append(p.blocks[f.Name], nested)
			if prefix != "" {
				p.blocks[prefix+f.Name] = []*model.Type{nested}
			}
			p.collect(nested, prefix+f.Name+".")
		}
	}
}

// enter works out which blocks a heading or an introduction is about.
func (p *page) enter(title string, topLevel bool) {
	title = strings.ToLower(title)
	var about []*model.Type
	for _, m := range quoted.FindAllStringSubmatch(title, -1) {
		about = append(about, p.blocks[m[1]]...)
	}
	for _, words := range []string{title, filler.ReplaceAllString(title, "")} {
		if about == nil {
			about = p.blocks[strings.Join(strings.Fields(strings.ReplaceAll(words, `\`, "")), "_")]
		}
	}
	switch {
	case about != nil:
		p.about = about
	case topLevel && title != "import":
		p.about = []*model.Type{p.root}
	case !slices.Contains([]string{"required", "optional", "read-only"}, title):
		p.about = nil
	}
	p.inner = nil
}

func (p *page) bullet(indented bool, name, text string) {
	about := p.about
	if indented {
		about = p.inner
	} else {
		p.inner = nil
	}
	text = clean(preamble.ReplaceAllString(text, ""))
	for _, obj := range about {
		f := obj.Field(name)
		if f == nil {
			continue
		}
		if !p.described[f] && text != "" {
			f.Description, p.described[f] = text, true
		}
		if nested := f.Nested(); nested != nil && !indented {
			p.inner = append(p.inner, nested)
		}
	}
}

func clean(markdown string) string { return model.Prose(seeBelow.ReplaceAllString(markdown, "")) }
