package xpkg

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/internal/textfile"
)

const (
	metaFile = "crossplane.yaml"
	// maxStream is where Crossplane stops reading package.yaml.
	maxStream = 200 << 20
)

// contents lists the kinds that Crossplane accepts in each kind of package.
var contents = map[string][]string{
	"Provider": {"CustomResourceDefinition", "ManagedResourceDefinition", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"},
	"Function": {"CustomResourceDefinition"},
	"Configuration": {
		"CompositeResourceDefinition", "Composition", "ManagedResourceActivationPolicy", "Operation", "CronOperation", "WatchOperation",
	},
}

var errTooLarge = fmt.Errorf("the package holds more than the %d MiB of YAML that Crossplane reads: pack fewer kinds", maxStream>>20)

type document struct {
	metav1.PartialObjectMetadata
	Spec struct {
		Names struct {
			Categories []string `json:"categories"`
		} `json:"names"`
	} `json:"spec"`
	text []byte
}

// readStream joins a folder's YAML files into package.yaml, and says which kind
// of package that is. asData leaves out the CRDs of managed resources.
func readStream(dir, name string, asData bool) (stream []byte, kind string, err error) {
	meta, err := readDocuments(filepath.Join(dir, metaFile))
	if err != nil {
		return nil, "", err
	}
	if len(meta) != 1 || meta[0].GroupVersionKind().Group != "meta.pkg.crossplane.io" || contents[meta[0].Kind] == nil {
		return nil, "", fmt.Errorf("%s must hold one Provider, Configuration or Function of meta.pkg.crossplane.io", filepath.Join(dir, metaFile))
	}
	kind, stream = meta[0].Kind, meta[0].text
	if name != "" {
		if stream, err = rename(stream, name); err != nil {
			return nil, "", err
		}
	}

	files, err := objectFiles(dir)
	if err != nil {
		return nil, "", err
	}
	for _, file := range files {
		documents, err := readDocuments(file)
		if err != nil {
			return nil, "", err
		}
		for _, d := range documents {
			if !slices.Contains(contents[kind], d.Kind) {
				return nil, "", fmt.Errorf("%s: a %s package cannot hold a %s, only %s; examples go under examples/",
					file, kind, d.Kind, strings.Join(contents[kind], ", "))
			}
			if !asData || !slices.Contains(d.Spec.Names.Categories, "managed") {
				stream = append(append(stream, "---\n"...), d.text...)
			}
		}
		if len(stream) > maxStream {
			return nil, "", errTooLarge
		}
	}
	if kind == "Provider" && len(files) == 0 && !asData {
		return nil, "", fmt.Errorf("%s has no CRDs: generate them first", dir)
	}
	return stream, kind, nil
}

func rename(meta []byte, name string) ([]byte, error) {
	var object unstructured.Unstructured
	if err := yaml.Unmarshal(meta, &object); err != nil {
		return nil, err
	}
	object.SetName(name)
	return yaml.Marshal(&object)
}

func objectFiles(dir string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch extension := strings.ToLower(path.Ext(name)); {
		case err != nil:
			return err
		case entry.IsDir() && name == "examples":
			return fs.SkipDir
		case !entry.IsDir() && name != metaFile && (extension == ".yaml" || extension == ".yml"):
			files = append(files, filepath.Join(dir, name))
		}
		return nil
	})
	return files, err
}

func readDocuments(file string) ([]document, error) {
	text, err := textfile.Read(file)
	if err != nil {
		return nil, err
	}
	var documents []document
	for reader := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text))); ; {
		chunk, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		var d *document
		if err := yaml.Unmarshal(chunk, &d); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if d == nil {
			continue // Only comments.
		}
		if d.APIVersion == "" || d.Kind == "" || d.Name == "" {
			return nil, fmt.Errorf("%s: object %d needs an apiVersion, a kind and a metadata.name", file, len(documents)+1)
		}
		d.text = bytes.TrimPrefix(chunk, []byte("---\n"))
		documents = append(documents, *d)
	}
}
