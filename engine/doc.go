// Package engine runs generated kinds against a Terraform provider. It knows
// no cloud and no kind: what differs between kinds is data in package kind.
//
// A provider's main function calls [Main]. This package starts the controller,
// and says when a resource is reconciled. To follow a manifest to the cloud and
// back, read internal/reconcile/reconcile.go from top to bottom.
//
// The packages under internal have one job each. Each imports only those above it:
//
//	lifecycle  the record, and the pure function that picks the next step
//	reconcile  carries the steps out, through interfaces
//	value      converts between the API's JSON and Terraform's values
//	scrub      takes secrets out of messages
//	fair       shares places and rates by namespace
//	pool       keeps the provider's processes
//	watch      wakes a resource when what it read changes
//	foreign    does so for ConfigMaps and other providers' kinds
//	graph      who refers to whom: the order of deletes, and cycles
//	reference  fills a spec from the resources that it refers to
//	expression evaluates the CEL of values and connection keys
//	object     reads and writes the managed resource
//	state      stores records and claims
//	inputs     the spec, with its references, values and Secrets, or "waiting for"
//	connect    from a ProviderConfig to a configured provider
//	terraform  reads, plans, applies, imports and lists, by Terraform's rules
//	operation  runs applies in the background
//	report     conditions, events and connection Secrets
//	managed    puts those parts together for one resource
//	preview    terrakind plan: the same reconcile, with nothing carried out
package engine
