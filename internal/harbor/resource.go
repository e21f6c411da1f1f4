package harbor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"k8s.io/apimachinery/pkg/util/wait"
)

// A resource is what differs between Harbor's objects. An object's ID is its path in the API.
type resource struct {
	description string
	fields      fields
	// path is the form of the ID, with {project} and {id} for numbers.
	path string
	// find turns a name in the place of {id} into the ID, or returns errGone.
	// namedPath is the form of such an ID, if it is not path.
	find      func(o op, project int, name string) (string, error)
	namedPath string

	// check refuses, when a plan is made, what Harbor would accept and then drop or turn round.
	check func(block) error
	// halts reports whether a spec that check refuses is let through all the same, to an update
	// that only stops the harm which the object is doing.
	halts func(before, after block) bool
	// checkChange does so for a change that only Harbor can judge.
	checkChange func(api, *schema.ResourceDiff) error

	// read returns errGone if the object does not exist. delete defaults to a DELETE of the ID.
	create, read, update, delete func(op) error
}

// An op is one operation on one object.
type op struct {
	api
	block
	d *schema.ResourceData
}

func newOp(ctx context.Context, d *schema.ResourceData, meta any) op {
	return op{as[*client](meta).api(ctx), block{d.Get}, d}
}

type sdkFunc = func(context.Context, *schema.ResourceData, any) diag.Diagnostics

func adapt(f func(op) error) sdkFunc {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		if as[*client](meta) == nil {
			return diag.Errorf("the provider is not configured")
		}
		return diag.FromErr(f(newOp(ctx, d, meta)))
	}
}

func (r resource) build() *schema.Resource {
	built := &schema.Resource{
		Description:   r.description,
		Schema:        r.fields,
		CreateContext: adapt(r.createAndRead),
		ReadContext:   adapt(r.refresh),
		DeleteContext: adapt(r.destroy),
		Importer:      &schema.ResourceImporter{StateContext: r.importState},
	}
	// With this set, the SDK copies the whole schema for each plan.
	if r.check != nil || r.checkChange != nil {
		built.CustomizeDiff = r.plan
	}
	if r.update != nil {
		built.UpdateContext = adapt(r.updateAndRead)
	}
	return built
}

func (r resource) plan(ctx context.Context, d *schema.ResourceDiff, meta any) error {
	// An unknown value reads as zero. The plan is made again once it is known.
	if !d.GetRawConfig().IsWhollyKnown() {
		return nil
	}
	if r.check != nil {
		if err := r.check(block{d.Get}); err != nil && (r.halts == nil || !r.halts(before(d.GetChange), block{d.Get})) {
			return err
		}
	}
	if c := as[*client](meta); r.checkChange != nil && c != nil {
		return r.checkChange(c.api(ctx), d)
	}
	return nil
}

// before returns the attributes as they were last read.
func before(change func(string) (any, any)) block {
	return block{func(name string) any {
		was, _ := change(name)
		return was
	}}
}

// untilShown gives a Harbor with a cache or a database replica about 13 seconds to show a new object.
var untilShown = wait.Backoff{Duration: 100 * time.Millisecond, Factor: 2, Steps: 8}

// createAndRead does not compare what it reads with what it sent. A difference
// shows in the next plan, and the update that follows says what Harbor makes of it.
func (r resource) createAndRead(o op) error {
	if err := r.create(o); err != nil {
		return err
	}
	err := wait.ExponentialBackoffWithContext(o.ctx, untilShown, func(context.Context) (bool, error) {
		err := r.read(o)
		if errors.Is(err, errGone) {
			return false, nil
		}
		return true, err
	})
	if wait.Interrupted(err) {
		return fmt.Errorf("waiting for Harbor to show %q: %w", o.id(), err)
	}
	return err
}

func (r resource) updateAndRead(o op) error {
	if err := r.update(o); err != nil {
		// Without this the SDK stores the values that Harbor has just refused.
		o.d.Partial(true)
		return err
	}
	return r.read(o)
}

func (r resource) refresh(o op) error {
	err := r.resolve(o)
	if err == nil {
		err = r.read(o)
	}
	if errors.Is(err, errGone) {
		o.d.SetId("")
		return nil
	}
	return err
}

func (r resource) destroy(o op) error {
	err := r.resolve(o)
	switch {
	case err != nil:
	case r.delete != nil:
		err = r.delete(o)
	default:
		err = o.remove(o.id())
	}
	if errors.Is(err, errGone) {
		return nil
	}
	return err
}

// importState only checks the ID. The read that follows looks a name up, so
// that an absent one is reported as Terraform reports any absent object.
func (r resource) importState(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
	if _, err := r.parseID(d.Id()); err != nil {
		return nil, err
	}
	// Some arguments, such as force_destroy, are not stored in Harbor.
	for name, f := range r.fields {
		if f.Default != nil && !f.Sensitive {
			if err := d.Set(name, f.Default); err != nil {
				return nil, err
			}
		}
	}
	return []*schema.ResourceData{d}, nil
}

// resolve replaces an ID that holds a name by the real one.
func (r resource) resolve(o op) error {
	id, err := r.parseID(o.id())
	if err != nil || !id.named {
		return err
	}
	path, err := r.find(o, id.project, id.name)
	if err == nil {
		o.d.SetId(path)
	}
	return err
}

func (o op) id() string { return o.d.Id() }

// post creates an object, and takes its ID from the answer's Location.
func (o op) post(collection string, body, answer any) error {
	header, err := o.do(http.MethodPost, collection, body, answer)
	if err != nil {
		return err
	}
	_, id, ok := strings.Cut(header.Get("Location"), apiPath)
	if !ok {
		return fmt.Errorf("POST %q: the answer has no Location in Harbor's API; check url", collection)
	}
	o.d.SetId(id)
	return nil
}

func (o op) set(attributes values) error {
	for name, value := range attributes {
		if err := o.d.Set(name, value); err != nil {
			return err
		}
	}
	return nil
}

// named reports whether the config has an argument. Outside a create or an update there is no config.
func (o op) named(name string) bool {
	return !o.d.GetRawConfig().IsNull() && !leftOut(o.d, name)
}

// secret returns a secret argument or its write-only twin, and whether it must be sent.
func (o op) secret(name string) (value string, changed bool) {
	value = o.text(name)
	if config := o.d.GetRawConfig(); !config.IsNull() {
		if twin := config.GetAttr(name + "_wo"); twin.IsKnown() && !twin.IsNull() {
			value = twin.AsString()
		}
	}
	return value, value != "" && (o.d.IsNewResource() || o.d.HasChanges(name, name+"_wo_version"))
}

// withSecret adds a secret argument and its write-only twin.
func withSecret(f fields, name, description string, options ...option) fields {
	f[name] = text(description, append(options, sensitive, conflictsWith(name+"_wo"))...)
	f[name+"_wo"] = text(description+" It is not kept in the state.", writeOnly, conflictsWith(name))
	f[name+"_wo_version"] = number("Change this to send the write-only value again.")
	return f
}

// putSettings writes an object that always exists, and so has a fixed ID.
func (o op) putSettings(id, path string, body any) error {
	if err := o.put(path, body); err != nil {
		return err
	}
	o.d.SetId(id)
	return nil
}
