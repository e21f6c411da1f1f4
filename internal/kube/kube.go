// Package kube is the commands' way to the cluster of the current kubeconfig.
package kube

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// A Cluster reads and writes objects of any kind.
type Cluster struct {
	client.Client
	discovery discovery.DiscoveryInterface
}

func kubeconfig() clientcmd.ClientConfig {
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), nil)
}

// Namespace returns the kubeconfig's namespace, or "default".
func Namespace() string {
	if namespace, _, err := kubeconfig().Namespace(); err == nil && namespace != "" {
		return namespace
	}
	return "default"
}

// Connect reads the kubeconfig. It sends no request yet.
func Connect() (*Cluster, error) {
	config, err := kubeconfig().ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	return New(config)
}

// New returns the cluster that the config leads to.
func New(config *rest.Config) (*Cluster, error) {
	log.SetLogger(logr.Discard())
	config = rest.CopyConfig(config)
	config.QPS, config.Burst, config.Timeout, config.WarningHandler = 100, 200, time.Minute, rest.NoWarnings{}
	objects, err := client.New(config, client.Options{})
	if err != nil {
		return nil, err
	}
	kinds, err := discovery.NewDiscoveryClientForConfig(config)
	return &Cluster{Client: objects, discovery: kinds}, err
}

// A Kind is one that the cluster serves.
type Kind struct {
	schema.GroupVersionKind
	Plural     string
	Namespaced bool
	Categories []string
}

// ManagedKinds returns the kinds of managed resources in the providers' groups that are wanted, each in its preferred version.
func (c *Cluster) ManagedKinds(wanted func(group string) bool) ([]Kind, error) {
	lists, err := c.discovery.ServerPreferredResources()
	// A broken metrics server is common, and hides none of the wanted kinds.
	failed, partial := discovery.GroupDiscoveryFailedErrorGroups(err)
	for version := range failed {
		partial = partial && !wanted(version.Group)
	}
	if err != nil && !partial {
		return nil, fmt.Errorf("cannot list the cluster's kinds: %w", err)
	}
	var kinds []Kind
	for _, list := range lists {
		version, _ := schema.ParseGroupVersion(list.GroupVersion) // The API server wrote it.
		for _, r := range list.APIResources {
			if wanted(version.Group) && !strings.Contains(r.Kind, "ProviderConfig") && r.Kind != "StoreConfig" && r.Kind != "Provider" {
				kinds = append(kinds, Kind{GroupVersionKind: version.WithKind(r.Kind), Plural: r.Name, Namespaced: r.Namespaced, Categories: r.Categories})
			}
		}
	}
	slices.SortFunc(kinds, func(a, b Kind) int { return strings.Compare(a.String(), b.String()) })
	return kinds, nil
}

// List returns an empty list of the kind's objects.
func (k Kind) List() *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(k.GroupVersion().WithKind(k.Kind + "List"))
	return list
}

// Ping returns an error if the API server does not answer.
func (c *Cluster) Ping() error {
	_, err := c.discovery.ServerVersion()
	return err
}
