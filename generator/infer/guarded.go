package infer

import (
	"regexp"

	"github.com/zclconf/go-cty/cty"
)

// fileArguments are the names that providers give to a path on their own machine.
var fileArguments = []string{
	"^filename", "^file", "^file_path", "^filepath", "^source_file", "^source_dir", "^output_file", "^output_path", "^output_dir",
	"local_file", "local_file_path", "zip_file", "cert_file", "ca_file", "key_file", "credentials_file",
}

// describedAsFile matches documentation that says so outright.
var describedAsFile = regexp.MustCompile(`(?i)\blocal (file|path|file ?system|directory)\b|\bpath (to|of) (a|the) local\b`)

// findLocalFiles lists the arguments through which a tenant could read or write the pod's files.
func (c *catalog) findLocalFiles(e *entry) {
	for _, a := range e.arguments {
		described := describedAsFile.MatchString(a.siblings[a.name].Description)
		if a.item != cty.String || !described && c.localFiles[lastWord(a.name)] == nil {
			continue
		}
		_, named := c.localFiles.match(e.short, a.path())
		if _, excused := c.notLocalFiles.match(e.short, a.path()); !excused && (named || described) {
			e.LocalFiles = append(e.LocalFiles, a.path())
		}
	}
}
