package config

import (
	"context"
	"time"

	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"
)

// A ReadFunc reads one of the provider's DataSources. Arguments left out are null.
type ReadFunc func(ctx context.Context, dataSource string, arguments map[string]cty.Value) (cty.Value, error)

// A FindFunc returns the IDs of the resources that a create with those arguments might return.
type FindFunc func(ctx context.Context, read ReadFunc, arguments cty.Value) ([]string, error)

// A PublishFunc computes the content of a Secret. It runs on every poll, so it
// must return the same bytes for as long as they are good.
type PublishFunc func(context.Context, Observed) (Published, error)

// Observed is what a PublishFunc can draw on.
type Observed struct {
	// State is the resource's Terraform state, and Settings the provider block.
	State, Settings cty.Value
	// Current is what the Secret holds now.
	Current map[string][]byte
	Read    ReadFunc
}

// Published is the result of a PublishFunc.
type Published struct {
	Data map[string][]byte
	// RenewAt, if set, is when the function must run again, however long the poll interval.
	RenewAt time.Time
}

// An ExtraSecret exists for consumers that need a Secret of a certain type.
type ExtraSecret struct {
	// Field is the JSON name of the field, directly under spec, that names the Secret.
	Field string
	// Description documents that field.
	Description string
	Type        corev1.SecretType
	Publish     PublishFunc
}
