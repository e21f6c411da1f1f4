package reference

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ShareAnnotation lists the other namespaces that may refer to an object, or is *.
const ShareAnnotation = "terrakind.io/share-with"

// SharedWith reports whether resources in a namespace may know of an object.
func SharedWith(o metav1.Object, namespace string) bool {
	for listed := range strings.SplitSeq(o.GetAnnotations()[ShareAnnotation], ",") {
		if listed = strings.TrimSpace(listed); listed == namespace || listed == "*" {
			return true
		}
	}
	return o.GetNamespace() == namespace
}

// Await returns what a referrer in a namespace waits for, or nil. found is nil if it can see no such target.
func Await(found *Candidate, kind, namespace, name, from, where string) error {
	switch {
	case found != nil && found.Ready:
		return nil
	case found != nil:
		return MissingError(fmt.Sprintf("%s to be ready, for %s", found.Node.SeenFrom(from), where))
	case namespace == from:
		return MissingError(fmt.Sprintf("%s %q to exist, for %s", kind, name, where))
	default:
		return MissingError(fmt.Sprintf("%s %q to exist and be shared, for %s; %s", kind, namespace+"/"+name, where, howToShare(from)))
	}
}

func howToShare(namespace string) string {
	return fmt.Sprintf("its owner must list %s in its annotation %s", namespace, ShareAnnotation)
}
