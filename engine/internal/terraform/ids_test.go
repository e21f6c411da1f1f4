package terraform

import (
	"slices"
	"testing"

	"github.com/terrakind/terrakind/config"
)

func TestAliasesClaimOneKey(t *testing.T) {
	keys := func(resource, aliasOf, account string) []string {
		b, named := newBench(t, small), *widget
		c := b.open(`{"size": 1}`)
		named.Resource, named.AliasOf = resource, aliasOf
		c.Type, c.connection.Scope.Account = NewType(&named, &config.Provider{}, config.Resource{}), account
		return c.identity("", "1").Keys
	}
	own := keys("acme_widget", "", "111")
	if alias := keys("acme_gadget", "acme_widget", "111"); !slices.Equal(alias, own) {
		t.Errorf("an alias claims %v, and the resource %v", alias, own)
	}
	for what, other := range map[string][]string{"type": keys("acme_gadget", "", "111"), "account": keys("acme_widget", "", "222")} {
		if slices.Equal(other, own) {
			t.Errorf("another %s claims the same key", what)
		}
	}
}
