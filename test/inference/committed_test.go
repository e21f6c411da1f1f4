package inference

import (
	"testing"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/config/azure"
	"github.com/terrakind/terrakind/config/harbor"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/test/harness"
)

// The engine can spare what such a kind would overwrite only if it can read that first.
func TestEveryCommittedImplicitKindHasAnID(t *testing.T) {
	inferred := surveyed(t).inferred
	for _, p := range []config.Provider{aws.Provider(), azure.Provider(), harbor.Provider()} {
		for _, r := range p.Resources {
			implicit, predicted := r.Implicit, r.ExternalName.GetIDFn != nil && !r.ExternalName.DisableNameInitializer
			if found := inferred[r.Name]; found != nil {
				implicit, predicted = implicit || found.Implicit, predicted || r.ExternalName.GetIDFn == nil && found.IDTemplate != ""
			}
			if implicit && !predicted {
				t.Errorf("%s is Implicit, and its ID cannot be known before the create", r.Name)
			}
		}
	}
}

func TestLookupsThatReturnSecretsOrHaveEffectsNeedConsent(t *testing.T) {
	want := map[string]bool{
		"data.aws_secretsmanager_secret_version": true, "data.aws_ssm_parameter": true, "data.aws_codeartifact_authorization_token": true,
		"data.aws_lambda_invocation": true, "data.aws_s3_object": true, "data.aws_vpc": false, "data.aws_secretsmanager_secret": false,
	}
	var names []string
	for name := range want {
		names = append(names, name)
	}
	kinds, err := generator.Kinds(t.Context(), aws.Provider(), generator.Options{Resources: names})
	harness.Check(t, err)
	for _, k := range kinds {
		if k.NeedsConsent != want[k.Resource] {
			t.Errorf("%s: NeedsConsent is %t", k.Resource, k.NeedsConsent)
		}
	}
	if len(kinds) != len(want) {
		t.Errorf("got %d lookups, want %d", len(kinds), len(want))
	}
}
