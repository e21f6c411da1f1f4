// Package generator turns a Terraform provider into the source of a Crossplane provider.
//
// [Generate] is the whole pipeline. Each stage is a package:
//
//	snapshot  reads the provider's schema, and the facts that probe learned
//	infer     works out groups, kinds, names and references by rule
//	released  reads the record of the API that users already have
//	model     merges those with the config, and checks the config
//	docs      adds descriptions from the provider's Markdown pages
//	gocode    emits Go types, methods and the data that the engine interprets
//	crd       runs controller-tools over the types, then adds validation
//	example   writes a manifest for each kind
//	output    holds the files in memory, then writes those that changed
//
// [AsData] takes the same model another way, with no Go toolchain: the tables go
// into a bundle, and the CRDs come straight from the model.
//
// Nothing here imports generated code, so it runs when that is missing or broken.
package generator
