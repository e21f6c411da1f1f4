package migrate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/terrakind/terrakind/internal/manifest"
)

// A Kustomized says what Kustomize may do to a file's objects on their way to the cluster.
type Kustomized struct {
	// Used is set if a kustomization lies beside the file or above it. Any overlay may then rename its objects, also one that is out of sight.
	Used bool
	// Namespaces are those that the kustomizations in sight set.
	Namespaces []string
}

// FindKustomizations looks in the file's folder and those above it, up to the repository's root, and among the files that were given with it.
func FindKustomizations(file string, given []manifest.File) (Kustomized, error) {
	dir, err := filepath.Abs(file)
	if err != nil {
		return Kustomized{}, err
	}
	var names []string
	for top := false; !top; {
		dir = filepath.Dir(dir)
		for _, name := range manifest.KustomizationNames {
			if _, err := os.Stat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
				names = append(names, filepath.Join(dir, name))
			}
		}
		_, err := os.Stat(filepath.Join(dir, ".git"))
		top = err == nil || dir == filepath.Dir(dir)
	}
	above, err := manifest.Read(names, nil)
	if err != nil || len(above) == 0 {
		return Kustomized{}, err
	}
	found := Kustomized{Used: true}
	for _, f := range slices.Concat(above, given) {
		if !f.IsKustomization() {
			continue
		}
		for _, d := range f.Documents() {
			value, err := d.Decode()
			if err != nil {
				return found, err
			}
			fields, _ := value.(map[string]any)
			if namespace, _ := fields["namespace"].(string); namespace != "" && !slices.Contains(found.Namespaces, namespace) {
				found.Namespaces = append(found.Namespaces, namespace)
			}
		}
	}
	return found, nil
}
