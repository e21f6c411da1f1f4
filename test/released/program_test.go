package released

import (
	"slices"
	"testing"

	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/test/harness"
)

// The release's page on providers of one's own shows this, which must still compile.
var _ = generator.Options{Settings: &generator.Settings{
	Sensitive: map[string]bool{"passcode": true},
	Pod:       map[string]bool{"login.helper": true, "url_path": false},
}}

// The entry is the one that the release's CONTRIBUTING.md builds up.
func TestConfigOfTheReleaseGenerates(t *testing.T) {
	t.Parallel()
	provider := aws.Provider()
	provider.Resources = append(slices.Clip(provider.Resources), config.Resource{
		Name: "aws_ssm_activation", Kind: "HybridActivation",
		References: ujconfig.References{
			"iam_role": {TerraformName: "aws_iam_role", Extractor: `ExtractParamPath("name",true)`},
		},
		Connection: map[string]string{"id": "id", "code": "activation_code"},
		Sensitive:  []string{"activation_code"},
	})
	kinds, err := generator.Kinds(t.Context(), provider, generator.Options{})
	harness.Check(t, err)
	i := slices.IndexFunc(kinds, func(k generator.Kind) bool { return k.Kind == "HybridActivation" })
	if i < 0 || !slices.ContainsFunc(kinds[i].References, func(r generator.Reference) bool { return r.Field == "iam_role" && r.Target == "aws_iam_role" }) {
		t.Errorf("there is no HybridActivation that refers to a role among %d kinds", len(kinds))
	}
}
