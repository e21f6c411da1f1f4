package infer

import "strings"

// Short returns a resource's name as config.Rules write it: without the provider's prefix.
func Short(resource string) string { return strings.Join(words(resource), "_") }
