package configfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	suggestion = regexp.MustCompile(` \(did you mean .*\?\)`)
	word       = regexp.MustCompile(`"[^"]*"|[\w-]+(?:\.[\w-]+)*`)
	// ourKeys turns the Go config's names in a message into this file's keys.
	ourKeys = strings.NewReplacer("TerraformName", "resource", "Extractor", "attribute", "RefFieldName", "ref", "SelectorFieldName", "selector")
)

// Locate puts the file's name and a line before each of the generator's errors
// that is about an entry. Those errors name the resource, the setting and the
// value, so the line is that of the entry whose keys and value they name most.
func (f *File) Locate(err error) error {
	if err == nil || len(f.tree.Content) == 0 {
		return err
	}
	var errs []error
	for message := range strings.SplitSeq(err.Error(), "\n") {
		named := mentions{}
		for _, text := range word.FindAllString(suggestion.ReplaceAllString(message, ""), -1) {
			text = strings.ToLower(text)
			if unquoted := strings.Trim(text, `"`); unquoted != text {
				// A message quotes what the user wrote, so that counts for more than its own words.
				named[unquoted] = 2
			} else {
				named[text] = max(named[text], 1)
				named[strings.TrimPrefix(text, "rules.")] = max(named[text], 1)
			}
		}
		if score, line := named.best(f.tree.Content[0], f.Resources); score >= 2 {
			message = fmt.Sprintf("%s:%d: %s", f.name, line, ourKeys.Replace(message))
		}
		errs = append(errs, errors.New(message))
	}
	return errors.Join(errs...)
}

// mentions scores the words of a message, in lower case.
type mentions map[string]int

// best returns the highest sum of scores along a path down from n, and the line at which it is reached.
func (m mentions) best(n *yaml.Node, resources map[string]resource) (score, line int) {
	if n.Kind == yaml.ScalarNode {
		return m[strings.ToLower(n.Value)], n.Line
	}
	step := 1
	if n.Kind == yaml.MappingNode {
		step = 2
	}
	for entry := range slices.Chunk(n.Content, step) {
		sum, at := m.best(entry[step-1], resources)
		if step == 2 {
			key, keyLine := m.best(entry[0], resources)
			if _, isResource := resources[entry[0].Value]; isResource {
				// What is wrong in one resource's entry is never found in another's.
				if key == 0 {
					continue
				}
				key = 2
			}
			if sum == 0 {
				at = keyLine
			}
			sum += key
		}
		if sum > score {
			score, line = sum, at
		}
	}
	return score, line
}
