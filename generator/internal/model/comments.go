package model

import (
	"fmt"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/terrakind/terrakind/engine/kind"
)

// The texts in this file are the doc comments of generated Go types, and so the
// descriptions in their CRDs. Text from a schema never starts a line of them,
// where it could pass for a marker.
const (
	ForProviderDoc    = "ForProvider has the resource's arguments."
	InitProviderDoc   = "InitProvider takes the same fields as forProvider, but they count only at creation."
	AtProviderDoc     = "AtProvider has the resource's attributes, but for the sensitive ones."
	DeletionPolicyDoc = "DeletionPolicy says whether deleting this object deletes the cloud resource too. With Orphan\n" +
		"it never does, whatever managementPolicies has. Otherwise managementPolicies decides."
	SettingsDoc = SettingsType + " has the settings of Terraform's provider block."
)

func line(format string, args ...any) string { return Plain(fmt.Sprintf(format, args...)) }

// SpecDoc describes the kind's spec.
func (k *Kind) SpecDoc() string { return k.GoSpec + " is the desired state." }

// StatusDoc describes the kind's status.
func (k *Kind) StatusDoc() string { return k.GoStatus + " is the observed state." }

// ExtraSecretDoc describes the field that names the kind's ExtraSecret.
func (k *Kind) ExtraSecretDoc() string {
	s := k.ExtraSecret
	return line("%s names a Secret of type %s. %s", strings.ToUpper(s.Field[:1])+s.Field[1:], s.Type, s.Description)
}

// GeneratedPasswordDoc describes the field autoGeneratePassword.
func (k *Kind) GeneratedPasswordDoc() string {
	return line("AutoGeneratePassword generates a password into the Secret that %s names, if that has none.", k.Schema.Field(k.GeneratedPassword).SpecName())
}

// SettingsDoc describes the object at a path of the provider block.
func (t *Type) SettingsDoc(path string) string {
	return line("%s has the settings of %s.", t.GoParameters, path)
}

// Fate says what the provider has done with a released field, or is empty.
func (f *Field) Fate() string {
	switch {
	case f.Removed != "":
		return "Deprecated: it was " + removal(f.Removed) + "."
	case f.Now != "":
		return line("The provider now calls it %s.", f.Now)
	case f.Superseded && f.present != nil && f.present.Is(kind.Sensitive) && f.InSpec():
		return "Deprecated: it is now a secret, so use " + f.present.SpecName() + "."
	case f.Takes != "":
		return "The provider now takes " + f.Takes + ", to which it is converted."
	default:
		return ""
	}
}

// Demanded reports whether admission asks for a field of the provider block.
func (f *Field) Demanded() bool { return f.Is(kind.Required) && !f.Admission.Optional }

// SettingDoc describes a field of the provider block.
func (f *Field) SettingDoc(reachesPod bool) string {
	text := line("Terraform's %s. %s %s", f.Name, f.Description, f.Fate())
	if f.Is(kind.Sensitive) && f.Type.Shape != kind.ShapeString {
		text += "\nThe Secret's key holds JSON, with Terraform's names."
	}
	if reachesPod {
		text += "\nOnly a ClusterProviderConfig may set it, unless the provider runs with --allow-tenant-pod-identity."
	}
	return text
}

// A Config is one of [ConfigKinds].
type Config struct {
	Name, Doc string
	Scope     extv1.ResourceScope
	// HasSpec is set for the two that configure the provider.
	HasSpec bool
	Columns []extv1.CustomResourceColumnDefinition
}

var (
	ageColumn     = extv1.CustomResourceColumnDefinition{Name: "AGE", Type: "date", JSONPath: ".metadata.creationTimestamp"}
	configColumns = []extv1.CustomResourceColumnDefinition{{Name: "USERS", Type: "integer", JSONPath: ".status.users"}, ageColumn}
)

// Configs describes each of [ConfigKinds].
var Configs = []Config{{
	Name: "ProviderConfig", Doc: "ProviderConfig configures the provider for the resources of its own namespace.",
	Scope: extv1.NamespaceScoped, HasSpec: true, Columns: configColumns,
}, {
	Name: "ClusterProviderConfig", Doc: "ClusterProviderConfig configures the provider for resources in any namespace.",
	Scope: extv1.ClusterScoped, HasSpec: true, Columns: configColumns,
}, {
	Name: "ProviderConfigUsage", Doc: "ProviderConfigUsage records that a resource uses a ProviderConfig or a ClusterProviderConfig.",
	Scope: extv1.NamespaceScoped, Columns: []extv1.CustomResourceColumnDefinition{
		{Name: "CONFIG-KIND", Type: "string", JSONPath: ".providerConfigRef.kind"},
		{Name: "CONFIG-NAME", Type: "string", JSONPath: ".providerConfigRef.name"},
		{Name: "RESOURCE-KIND", Type: "string", JSONPath: ".resourceRef.kind"},
		{Name: "RESOURCE-NAME", Type: "string", JSONPath: ".resourceRef.name"},
		ageColumn,
	},
}}
