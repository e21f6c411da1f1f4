// Package lifecycle decides what happens next to a managed resource.
//
// [Next] takes the [Facts] and returns a [Step]. It does no I/O, reads no
// clock, and knows neither Kubernetes nor Terraform's protocol. Its rules are
// one table, in next.go, which docs/architecture.md repeats in words. [Begin]
// and [End] put an operation into the [Record], and [Conclude] says what the
// status must show.
package lifecycle
