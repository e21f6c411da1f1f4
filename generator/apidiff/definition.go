package apidiff

import (
	"fmt"
	"iter"
	"slices"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Of returns the API of one CRD.
func Of(def *extv1.CustomResourceDefinition) *API {
	return OfAll(slices.Values([]*extv1.CustomResourceDefinition{def}))
}

// OfAll returns the API of many CRDs.
func OfAll(defs iter.Seq[*extv1.CustomResourceDefinition]) *API {
	api := &API{stored: stored{Kinds: map[string]fields{}}}
	for def := range defs {
		api.addDefinition(def)
	}
	return api
}

func (a *API) addDefinition(def *extv1.CustomResourceDefinition) {
	for _, version := range def.Spec.Versions {
		if !version.Served || version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
			continue
		}
		all := fields{}
		all.add("", version.Schema.OpenAPIV3Schema)
		all[""].Type = fmt.Sprintf("%s (%s)", def.Spec.Names.Plural, def.Spec.Scope)
		a.Kinds[def.Spec.Names.Kind+"."+version.Name+"."+def.Spec.Group] = all
	}
}
