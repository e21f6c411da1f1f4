package generator

import (
	"context"
	"iter"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator/internal/crd"
	"github.com/terrakind/terrakind/internal/bundle"
)

// Data is a provider that needs no compiling.
type Data struct {
	Kinds int
	// Bundle has the kinds' tables, in the stored form that the controllers read.
	Bundle []byte
	// CRDs makes one CRD at a time, since all those of a large provider fill a
	// gigabyte. The ProviderConfig's come first, if it is derived.
	CRDs iter.Seq[*extv1.CustomResourceDefinition]
	// Record is the config's Released with these kinds in it, and Report is as in [Result].
	Record []byte
	Report string
}

// AsData makes the same kinds as [Generate], as data. It needs no Go toolchain
// and writes nothing. Of the options, Resources, Docs and Settings count.
func AsData(ctx context.Context, p config.Provider, o Options) (*Data, error) {
	m, err := buildModel(ctx, p, o)
	if err != nil {
		return nil, err
	}
	b := &bundle.Bundle{Name: p.Name, RootGroup: p.RootGroup, Derived: o.Settings != nil}
	var configs []*extv1.CustomResourceDefinition
	if b.Derived {
		if b.PodSettings, err = m.DeriveSettings(o.Settings.Sensitive, o.Settings.Pod); err != nil {
			return nil, err
		}
		configs = crd.DirectConfigs(m, b.PodSettings)
	}
	b.Provider = m.Table()
	data := &Data{Kinds: len(b.Kinds), CRDs: func(yield func(*extv1.CustomResourceDefinition) bool) {
		for _, def := range configs {
			if !yield(def.DeepCopy()) {
				return
			}
		}
		for k := range m.Kinds() {
			if !yield(crd.Direct(m, k)) {
				return
			}
		}
	}}
	data.Record, data.Report = m.Record()
	data.Bundle, err = b.Encode()
	return data, err
}
