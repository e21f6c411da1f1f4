package infer

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator/probe"
)

// acme builds a schema from lines such as "shop_cart name! tags[] total#= lid.hinge_id".
// A field is an optional string unless it ends in ! (required), = (computed),
// * (sensitive), # (number) or [] (list). Every resource has an id.
func acme(lines ...string) *tfjson.ProviderSchema {
	schema := &tfjson.ProviderSchema{ResourceSchemas: map[string]*tfjson.Schema{}, ResourceIdentitySchemas: map[string]*tfjson.IdentitySchema{}}
	newBlock := func() *tfjson.SchemaBlock {
		return &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{}, NestedBlocks: map[string]*tfjson.SchemaBlockType{}}
	}
	for _, line := range lines {
		parts, root := strings.Fields(line+" id="), newBlock()
		schema.ResourceSchemas["acme_"+parts[0]] = &tfjson.Schema{Block: root}
		for _, field := range parts[1:] {
			block, path := root, strings.Split(strings.TrimRight(field, "!=*#[]"), ".")
			for _, name := range path[:len(path)-1] {
				if block.NestedBlocks[name] == nil {
					block.NestedBlocks[name] = &tfjson.SchemaBlockType{NestingMode: tfjson.SchemaNestingModeList, Block: newBlock()}
				}
				block = block.NestedBlocks[name].Block
			}
			has := func(mark string) bool { return strings.Contains(field, mark) }
			a := &tfjson.SchemaAttribute{AttributeType: cty.String, Required: has("!"), Computed: has("="), Sensitive: has("*")}
			a.Optional = !a.Required && !a.Computed
			if has("#") {
				a.AttributeType = cty.Number
			}
			if has("[]") {
				a.AttributeType = cty.List(a.AttributeType)
			}
			block.Attributes[last(path)] = a
		}
	}
	return schema
}

func inferAcme(t *testing.T, rules config.Rules, schema *tfjson.ProviderSchema, facts probe.Facts) map[string]*Resource {
	t.Helper()
	resources, err := Provider(config.Provider{Name: "acme", Rules: rules}, schema, facts)
	if err != nil {
		t.Fatal(err)
	}
	return resources
}

func TestGroupsAndKinds(t *testing.T) {
	rules := config.Rules{
		Services: true, Spellings: []string{"GiftCard"}, Abbreviations: map[string]string{"wh": "ware_house"},
		Kinds:  map[string]string{"shop_till": "Register"},
		Groups: map[string][]string{"mail": {"(post_office)", "stamp"}, "acme": {"stamp_album$"}, "shop": {"(store)"}},
	}
	want := map[string]string{
		"shop_cart":            "shop/Cart",
		"shop":                 "shop/Shop",
		"shop_api_giftcard":    "shop/APIGiftCard",
		"shop_wh":              "shop/WareHouse",
		"shop_till":            "shop/Register",
		"post_office":          "mail/Office",
		"post_office_box":      "mail/Box",
		"stamp_album":          "/StampAlbum",
		"stamp_album_page":     "mail/StampAlbumPage",
		"stampede_herd":        "stampede/Herd",
		"store_cart":           "shop/StoreCart",
		"shop_carts":           "shop/ShopCarts",
		"shop_cart_list":       "shop/ShopCartList",
		"shop_register":        "shop/ShopRegister",
		"shop_3d_model":        "shop/Shop3DModel",
		"acme_provider_config": "/AcmeProviderConfig",
	}
	var lines []string
	for name := range want {
		lines = append(lines, name)
	}
	got := inferAcme(t, rules, acme(lines...), nil)
	for name, want := range want {
		if r := got["acme_"+name]; r.Group+"/"+r.Kind != want {
			t.Errorf("%s is %s/%s, want %s", name, r.Group, r.Kind, want)
		}
	}
}

func TestWithoutRulesKindsAreInTheRootGroup(t *testing.T) {
	r := inferAcme(t, config.Rules{KindPrefix: "Acme"}, acme("shop_policy"), nil)["acme_shop_policy"]
	if r.Group != "" || r.Kind != "AcmeShopPolicy" || r.Plural != "acmeshoppolicies" {
		t.Errorf("got %+v", r)
	}
}

func TestAnyNamesGiveValidAndDistinctKinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := []string{"box", "boxes", "list", "lid", "boxlid", "ip", "v2", "telecommunications"}
	var lines []string
	for range 500 {
		var name []string
		for range 1 + random.IntN(6) {
			name = append(name, vocabulary[random.IntN(len(vocabulary))])
		}
		lines = append(lines, strings.Join(name, "_"))
	}
	seen := map[string]string{}
	for name, r := range inferAcme(t, config.Rules{Services: true}, acme(lines...), nil) {
		for _, label := range slices.Compact([]string{r.Plural, strings.ToLower(r.Kind), strings.ToLower(r.Kind) + "list"}) {
			if faults := validation.IsDNS1035Label(label); len(faults) > 0 || seen[r.Group+"/"+label] != "" {
				t.Errorf("%s takes %q: %v %s", name, label, faults, seen[r.Group+"/"+label])
			}
			seen[r.Group+"/"+label] = name
		}
	}
}

func TestFaultsInConfigAreNamed(t *testing.T) {
	for want, p := range map[string]config.Provider{
		`acme_crate: kind "Box" clashes with acme_box`:                 {Resources: []config.Resource{{Name: "acme_box", Kind: "Box"}, {Name: "acme_crate", Kind: "Box"}}},
		`kind "big box" must be`:                                       {Resources: []config.Resource{{Name: "acme_box", Kind: "big box"}}},
		`group "My.Group" must be`:                                     {Resources: []config.Resource{{Name: "acme_box", Group: "My.Group"}}},
		`Rules.References has "box:lid", which`:                        {Rules: config.Rules{References: map[string]string{"box:lid": "crate"}}},
		`Rules.Sensitive, Concealed or NotSecret has "pasword", which`: {Rules: config.Rules{Sensitive: []string{"pasword"}}},
		`Rules.Groups has "(boxes)", which`:                            {Rules: config.Rules{Groups: map[string][]string{"store": {"crate", "(boxes)"}}}},
		`Rules.Implicit has "settings", which`:                         {Rules: config.Rules{Implicit: []string{"settings"}}},
		"name tin, which its schema lacks":                             {Rules: config.Rules{References: map[string]string{"x": "tin crate box.colour"}}},
	} {
		if _, err := Provider(p, acme("box", "crate"), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNameArguments(t *testing.T) {
	facts := probe.Facts{
		"acme_token": {UUIDs: []string{"name"}},
		"acme_rule":  {Conflicts: [][]string{{"alias", "name"}}},
	}
	want := map[string]string{
		"box name!":                          "name []",
		"rule name! alias":                   "name [alias]",
		"shelf name name_prefix":             "name [name_prefix]",
		"shop_cart cart_name!":               "cart_name []",
		"shop_guest_cart_item item_id!":      "item_id []",
		"db identifier identifier_prefix":    "identifier [identifier_prefix]",
		"barrel barrel!":                     "barrel []",
		"shop_active_cart cart_name!":        " []",
		"shop_access_policy access_policy!":  " []",
		"shop_gift_card old_gift_card_name!": "old_gift_card_name []",
		"box_policy name! policy!":           " []",
		"shelf_policy name! policy! shelf!":  "name []",
		"rule_policy name! level":            "name []",
		"note name":                          " []",
		"token name!":                        " []",
		"vault name*!":                       " []",
	}
	var lines []string
	for line := range want {
		lines = append(lines, line)
	}
	got := inferAcme(t, config.Rules{}, acme(lines...), facts)
	for line, want := range want {
		if r := got["acme_"+strings.Fields(line)[0]]; fmt.Sprint(r.NameArgument, " ", r.NameAlternatives) != want {
			t.Errorf("%s: got %q %v, want %s", line, r.NameArgument, r.NameAlternatives, want)
		}
	}
}

func TestLocalFilesAndSecrets(t *testing.T) {
	schema := acme("job filename source body file_path tls.key_file remote.filename script", "copy source")
	schema.ResourceSchemas["acme_job"].Block.Attributes["script"].Description = "Path to a local file."
	rules := config.Rules{LocalFiles: []string{"job:^source"}, NotLocalFiles: []string{"file_path"}, Sensitive: []string{"body"}}
	got := inferAcme(t, rules, schema, nil)
	if files := got["acme_job"].LocalFiles; !slices.Equal(files, []string{"filename", "script", "source", "tls.key_file"}) || got["acme_copy"].LocalFiles != nil {
		t.Errorf("got %v and %v", files, got["acme_copy"].LocalFiles)
	}
	if got := got["acme_job"].Sensitive; !slices.Equal(got, []string{"body"}) {
		t.Errorf("got %v", got)
	}
}
