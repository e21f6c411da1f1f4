package harbor

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/internal/protocol"
	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
)

// A terraform drives the provider over the plugin protocol, as Terraform does.
type terraform struct {
	t        *testing.T
	fake     *fakeharbor.Server
	url      string
	provider *protocol.Provider
	schema   *tfjson.ProviderSchema
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one with %q", err, text)
	}
}

func serve(t *testing.T, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

func unconfigured(t *testing.T) *terraform {
	server, err := Server(t.Context())
	must(t, err)
	tf := &terraform{t: t, provider: protocol.Link(server)}
	tf.schema, err = tf.provider.Schema(t.Context())
	must(t, err)
	return tf
}

func (tf *terraform) configure(settings string) error {
	block := tf.schema.ConfigSchema.Block
	return tf.provider.Configure(tf.t.Context(), typeOf(block), tf.value(block, settings))
}

func login(t *testing.T, fake *fakeharbor.Server, url, username, password string) *terraform {
	tf := unconfigured(t)
	tf.fake, tf.url = fake, url
	must(t, tf.configure(fmt.Sprintf(`{url: %q, username: %q, password: %q}`, url, username, password)))
	return tf
}

func start(t *testing.T) *terraform {
	fake := fakeharbor.New()
	return login(t, fake, serve(t, fake), fakeharbor.Admin, fakeharbor.AdminPassword)
}

func typeOf(b *tfjson.SchemaBlock) cty.Type {
	types := map[string]cty.Type{}
	for name, a := range b.Attributes {
		types[name] = a.AttributeType
	}
	for name, nested := range b.NestedBlocks {
		types[name] = cty.List(typeOf(nested.Block))
		if nested.NestingMode == tfjson.SchemaNestingModeSet {
			types[name] = cty.Set(typeOf(nested.Block))
		}
	}
	return cty.Object(types)
}

func (tf *terraform) value(b *tfjson.SchemaBlock, config string) cty.Value {
	tf.t.Helper()
	object := values{}
	for name := range b.NestedBlocks {
		object[name] = []any{}
	}
	maps.Copy(object, parse(tf.t, config))
	data, err := json.Marshal(object)
	must(tf.t, err)
	v, err := ctyjson.Unmarshal(data, typeOf(b))
	must(tf.t, err)
	return v
}

func parse(t *testing.T, text string) (object values) {
	t.Helper()
	must(t, yaml.Unmarshal([]byte(text), &object))
	return object
}

// call uses Harbor's API as an administrator, behind the provider's back.
func (tf *terraform) call(method, path, body string) (status int, answer string) {
	return tf.callAs(fakeharbor.Admin, fakeharbor.AdminPassword, method, path, body)
}

func (tf *terraform) callAs(username, password, method, path, body string) (status int, answer string) {
	data, err := yaml.YAMLToJSON([]byte(body))
	must(tf.t, err)
	req := httptest.NewRequestWithContext(tf.t.Context(), method, apiPath+path, strings.NewReader(string(data)))
	req.SetBasicAuth(username, password)
	rec := httptest.NewRecorder()
	tf.fake.ServeHTTP(rec, req)
	data, _ = io.ReadAll(rec.Body)
	return rec.Code, string(data)
}

func (tf *terraform) change(method, path, body string) {
	tf.t.Helper()
	if status, answer := tf.call(method, path, body); status >= 300 {
		tf.t.Fatalf("%s %s: %d %s", method, path, status, answer)
	}
}

func (tf *terraform) see(path string, texts ...string) {
	tf.t.Helper()
	_, answer := tf.call("GET", path, "")
	for _, text := range texts {
		if !strings.Contains(answer, text) {
			tf.t.Errorf("GET %s has no %s: %s", path, text, answer)
		}
	}
}

// An instance is one resource in Terraform's state.
type instance struct {
	*terraform
	resource protocol.Resource
	block    *tfjson.SchemaBlock
	state    protocol.State
}

func (tf *terraform) new(name string) *instance {
	block := tf.schema.ResourceSchemas["harbor_"+name].Block
	r := protocol.Resource{Name: "harbor_" + name, Type: typeOf(block)}
	return &instance{tf, r, block, r.None()}
}

func (tf *terraform) create(name, config string) *instance {
	tf.t.Helper()
	return tf.new(name).settle(config)
}

func (tf *terraform) imported(name, id string) *instance {
	tf.t.Helper()
	i := tf.new(name)
	var err error
	i.state, err = tf.provider.Import(tf.t.Context(), i.resource, id, nil)
	must(tf.t, err)
	must(tf.t, i.refresh())
	return i
}

func (i *instance) refresh() error {
	state, err := i.provider.Read(i.t.Context(), i.resource, i.state)
	if err == nil {
		i.state = state
	}
	return err
}

func (i *instance) plan(text string) (*protocol.Plan, error) {
	config := i.value(i.block, text)
	if err := i.provider.Validate(i.t.Context(), i.resource, config); err != nil {
		return nil, err
	}
	proposed := config.AsValueMap()
	for name, a := range i.block.Attributes {
		if a.Computed && proposed[name].IsNull() && i.state.Exists() {
			proposed[name] = i.state.Value.GetAttr(name)
		}
	}
	return i.provider.Plan(i.t.Context(), i.resource, i.state, config, cty.ObjectVal(proposed))
}

// pending refreshes, and returns the attributes that applying config would change.
func (i *instance) pending(config string) (names []string) {
	i.t.Helper()
	must(i.t, i.refresh())
	if !i.state.Exists() {
		i.t.Fatalf("%s is gone", i.resource.Name)
	}
	plan, err := i.plan(config)
	must(i.t, err)
	for name, planned := range plan.Planned.AsValueMap() {
		if !planned.RawEquals(i.state.Value.GetAttr(name)) {
			names = append(names, name)
		}
	}
	return names
}

func (i *instance) apply(config string) error {
	plan, err := i.plan(config)
	if err != nil {
		return err
	}
	if i.state.Exists() && len(plan.RequiresReplace) > 0 {
		return fmt.Errorf("needs replacement: %#v", plan.RequiresReplace)
	}
	if plan.Planned.RawEquals(i.state.Value) {
		return nil
	}
	state, err := i.provider.Apply(i.t.Context(), i.resource, plan)
	if err == nil || state.Exists() {
		i.state = state
	}
	return err
}

// settle applies config, after which nothing may be left to do.
func (i *instance) settle(config string) *instance {
	i.t.Helper()
	must(i.t, i.apply(config))
	if left := i.pending(config); len(left) > 0 {
		i.t.Fatalf("after applying %s, the plan still changes %v", config, left)
	}
	return i
}

func (i *instance) destroy() error {
	plan, err := i.provider.PlanDelete(i.t.Context(), i.resource, i.state)
	must(i.t, err)
	_, err = i.provider.Apply(i.t.Context(), i.resource, plan)
	return err
}

func (i *instance) text(name string) string { return i.state.Value.GetAttr(name).AsString() }

func (i *instance) wantGone() {
	i.t.Helper()
	must(i.t, i.refresh())
	if i.state.Exists() {
		i.t.Fatalf("%s still reads as existing", i.text("id"))
	}
}
