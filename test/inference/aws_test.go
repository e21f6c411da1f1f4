package inference

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/internal/protocol"
	"github.com/terrakind/terrakind/test/harness"
)

// An import by identity makes the provider build the ID, and an import by ID makes it take one apart.
func TestAWSTemplatesAgreeWithTheProvidersImport(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	s := load(t, aws.Provider())
	refuser := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadRequest) }))
	defer refuser.Close()
	p := s.start(t, box, "aws", []string{"AWS_ENDPOINT_URL=" + refuser.URL, "AWS_EC2_METADATA_DISABLED=true"}, map[string]cty.Value{
		"region": cty.StringVal("us-east-1"), "access_key": cty.StringVal("test"), "secret_key": cty.StringVal("test"),
		"skip_credentials_validation": cty.True, "skip_requesting_account_id": cty.True, "max_retries": cty.NumberIntVal(1),
	})

	confirmed := 0
	for _, name := range s.templated() {
		if s.Schema.ResourceIdentitySchemas[name] == nil || strings.Contains(s.inferred[name].IDTemplate, ".region") {
			s.confirmByID(t, p, name)
			continue
		}
		arguments, identity := s.identity(name)
		want := s.id(t, name, arguments, nil)
		encoded, err := msgpack.Marshal(identity, identity.Type())
		harness.Check(t, err)

		r := s.resource(name)
		state, err := p.Import(t.Context(), r, "", encoded)
		if err == nil && r.Type.HasAttribute("id") && !state.Value.GetAttr("id").IsNull() && state.Value.GetAttr("id").AsString() != "" {
			arguments = map[string]string{"id": want}
		} else if state, err = p.Import(t.Context(), r, want, nil); err != nil {
			t.Logf("%s: not confirmed: %.200q", name, err)
			continue
		}
		for attribute, want := range arguments {
			if got := state.Value.GetAttr(attribute); !got.RawEquals(cty.StringVal(want)) {
				t.Errorf("%s: by the template %s is %q, but the provider has %#v", name, attribute, want, got)
			}
		}
		confirmed++
	}
	t.Logf("%d of %d templates confirmed", confirmed, len(s.templated()))
	if confirmed < 85 {
		t.Errorf("only %d templates were confirmed", confirmed)
	}
}

// confirmByID is for a template of one argument that no identity names. The import must give that argument, or take it for the ID.
func (s subject) confirmByID(t *testing.T, p *protocol.Provider, name string) {
	t.Helper()
	argument := strings.TrimSuffix(strings.TrimPrefix(s.inferred[name].IDTemplate, "{{ .parameters."), " }}")
	id := "us-east-1"
	if argument == "access_point_arn" {
		id = "arn:aws:s3:us-east-1:123456789012:accesspoint/thing"
	} else if strings.HasSuffix(argument, "arn") {
		id = "arn:aws:service:us-east-1::thing"
	}
	r := s.resource(name)
	state, err := p.Import(t.Context(), r, id, nil)
	if err != nil {
		t.Errorf("%s: %v", name, err)
		return
	}
	has := func(attribute string) bool {
		return r.Type.HasAttribute(attribute) && state.Value.GetAttr(attribute).RawEquals(cty.StringVal(id))
	}
	if !has(argument) && !has("id") {
		t.Errorf("%s: an import by %s gives %#v", name, argument, state.Value)
	}
}

// identity gives each required attribute of the identity a value of its own.
func (s subject) identity(name string) (map[string]string, cty.Value) {
	arguments, identity := map[string]string{}, map[string]cty.Value{}
	for attribute, a := range s.Schema.ResourceIdentitySchemas[name].Attributes {
		identity[attribute] = cty.NullVal(a.IdentityType)
		if !a.RequiredForImport || a.IdentityType != cty.String {
			continue
		}
		value := strings.ReplaceAll(attribute, "_", "")
		if strings.HasSuffix(attribute, "arn") || attribute == "secret_id" {
			value = "arn:aws:service:us-east-1::" + value
		} else if attribute == "queue_url" {
			value = "https://sqs.us-east-1.amazonaws.com/123456789012/" + value
		}
		arguments[attribute], identity[attribute] = value, cty.StringVal(value)
	}
	return arguments, cty.ObjectVal(identity)
}
