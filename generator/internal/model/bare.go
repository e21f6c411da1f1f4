package model

import "github.com/terrakind/terrakind/generator/snapshot"

// BareSettings returns the provider block as the schema has it.
func BareSettings(s *snapshot.Snapshot) *Type { return fromSchema(s.Schema.ConfigSchema) }
