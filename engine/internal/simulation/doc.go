// Package simulation runs the real reconcile and lifecycle against a model API
// server and a model cloud, on a virtual clock, and checks the engine's promises.
//
// [Generate] makes a [History] from a seed, and [Run] plays it. Each reconcile
// and operation is a coroutine that pauses at every call, so a history always
// takes the same course. docs/simulation.md has the promises and their exceptions.
//
//	history.go     what can happen, and when
//	events.go      what users, strangers and faults do
//	world.go       the clock and the scheduler
//	cluster.go     the API server's objects, records, claims and Secrets
//	controller.go  a replica, its reconciles and its operations
//	ports.go       their ways to the cluster
//	cloud.go       the cloud's resources
//	provider.go    the port that reads and plans, as package terraform does
//	apply.go       its writes, and how they fail
//	promises.go    the checks after every step
//	replacement.go  replacements that create first, and their checks
//	person.go      the end: a person who follows the conditions, and the last checks
package simulation
