package convert

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xcrd"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// CompositionKind is Crossplane's Composition.
var CompositionKind = schema.GroupKind{Group: "apiextensions.crossplane.io", Kind: "Composition"}

// nameSuffix makes a new Composition of a converted one. Changing the kinds in
// a live Composition would make Crossplane delete all that it had composed.
const nameSuffix = "-terrakind"

// PatchAndTransform is the apiVersion of the input of function-patch-and-transform.
const PatchAndTransform = "pt.fn.crossplane.io/v1beta1"

// composition converts one that composes the old providers' kinds, and leaves any other alone.
func (c *Converter) composition(ctx context.Context, object *yaml.Node, renamed renames, log *report) bool {
	spec := get(object, "spec")
	if spec == nil || c.mention(spec) == nil && !renamed[text(object, "metadata", "name")] {
		return false
	}
	forgetCluster(object, log)
	if get(spec, "resources") != nil && text(spec, "mode") != "Pipeline" {
		c.toPipeline(spec, log)
	}
	name, changed := log.subject, false
	for _, step := range items(spec, "pipeline") {
		if input := get(step, "input"); text(input, "apiVersion") == PatchAndTransform {
			changed = c.templates(ctx, input, renamed, log) || changed
		} else if at := c.mention(step); at != nil {
			log.problem(at, "the step %s writes the old provider's kinds in a function's own language; convert it by hand, in a Composition of a new name", text(step, "step"))
		}
		log.subject = name
	}
	if !changed {
		return false
	}
	if at := c.mention(spec); at != nil && !log.failed() {
		log.note(at, "this still names a group of the old provider; change it if it should follow the converted resources")
	}
	name = text(object, "metadata", "name") + nameSuffix
	set(ensure(object, "metadata"), "name", scalar(name))
	log.note(get(object, "metadata", "name"), "it is now called %s; switch live composites to it only with terrakind migrate, or their resources are made a second time", name)
	return true
}

// toPipeline moves a Composition's own resources into the functions that took over that work in Crossplane v2.
func (c *Converter) toPipeline(spec *yaml.Node, log *report) {
	if store := remove(spec, "publishConnectionDetailsWithStoreConfigRef"); store != nil && text(store, "name") != "default" {
		log.problem(store, "Crossplane v2 has no publishConnectionDetailsWithStoreConfigRef; remove it, and copy the Secret to your store")
	}
	step := func(name, function string, input *yaml.Node) *yaml.Node {
		n := mapping("step", name)
		set(n, "functionRef", mapping("name", function))
		set(n, "input", input)
		return n
	}
	steps, input := list(), mapping("apiVersion", PatchAndTransform, "kind", "Resources")
	if environment := remove(spec, "environment"); isMapping(environment) {
		if get(environment, "patches") != nil {
			move(environment, "patches", ensure(input, "environment"), "patches")
		}
		if len(environment.Content) > 0 {
			configs := mapping("apiVersion", "environmentconfigs.fn.crossplane.io/v1beta1", "kind", "Input")
			set(configs, "spec", environment)
			steps.Content = append(steps.Content, step("environment-configs", "function-environment-configs", configs))
			log.note(environment, "its environment needs a Function called function-environment-configs")
		}
	}
	move(spec, "patchSets", input, "patchSets")
	move(spec, "resources", input, "resources")
	steps.Content = append(steps.Content, step("patch-and-transform", c.Function, input))
	set(spec, "mode", scalar("Pipeline"))
	set(spec, "pipeline", steps)
	log.note(spec, "it needs function-patch-and-transform as the Function %s; give another name with --function", c.Function)

	patches := slices.Clone(items(input, "environment", "patches"))
	for _, patchSet := range items(input, "patchSets") {
		patches = append(patches, items(patchSet, "patches")...)
	}
	for i, template := range items(input, "resources") {
		if isMapping(template) && text(template, "name") == "" {
			setAfter(template, "", "name", scalar(fmt.Sprintf("resource-%d", i)))
		}
		patches = append(patches, items(template, "patches")...)
		for _, detail := range items(template, "connectionDetails") {
			completeDetail(detail)
		}
	}
	for _, patch := range patches {
		completePatch(patch)
	}
}

// completeDetail writes out the defaults that Crossplane had and the function lacks.
func completeDetail(detail *yaml.Node) {
	if key := text(detail, "fromConnectionSecretKey"); key != "" && text(detail, "name") == "" {
		set(detail, "name", scalar(key))
	}
	for _, way := range [][2]string{{"value", "FromValue"}, {"fromConnectionSecretKey", "FromConnectionSecretKey"}, {"fromFieldPath", "FromFieldPath"}} {
		if get(detail, way[0]) != nil && text(detail, "type") == "" {
			set(detail, "type", scalar(way[1]))
		}
	}
}

// completePatch does the same for a patch.
func completePatch(patch *yaml.Node) {
	for _, transform := range items(patch, "transforms") {
		for field, usual := range map[string]string{"string": "Format", "math": "Multiply"} {
			if settings := get(transform, field); isMapping(settings) {
				setAfter(settings, "", "type", scalar(cmp.Or(text(settings, "type"), usual)))
			}
		}
	}
	if options := remove(get(patch, "policy"), "mergeOptions"); options != nil {
		policy := "ForceMergeObjects"
		if isTrue(get(options, "keepMapValues")) {
			policy = "MergeObjects"
		}
		if isTrue(get(options, "appendSlice")) {
			policy += "AppendArrays"
		}
		set(get(patch, "policy"), "toFieldPath", scalar(policy))
	}
}

// templates converts the input of one patch-and-transform step, and reports whether that changed it.
func (c *Converter) templates(ctx context.Context, input *yaml.Node, renamed renames, log *report) (changed bool) {
	known, composition := newNeighbours(), log.subject
	for _, template := range items(input, "resources") {
		if err := c.meet(ctx, known, get(template, "base")); err != nil {
			log.problem(template, "%v", err)
		}
	}
	sets := newPatchSets(input)
	for _, template := range items(input, "resources") {
		base := get(template, "base")
		from, foreign := c.originOf(identify(base).GroupVersionKind)
		if !foreign {
			changed = renamed.follow(base) || changed
			continue
		}
		changed, log.subject = true, composition+", resource "+text(template, "name")
		if IsConfig(from.kind) {
			c.providerConfig(base, from, log)
		} else if r := c.newResource(ctx, base, from, known, log); r != nil {
			r.composed = true
			r.template(template, sets)
		}
	}
	sets.dropUnused()
	return changed
}

// template converts a base and all that has a path into it.
func (r *resource) template(template *yaml.Node, sets patchSets) {
	r.convert()
	patches := r.patches
	if r.namespace == "" && !r.from.namespaced {
		// A claim's composite is cluster-scoped, so nothing else gives its resources a namespace.
		// Unlike spec.claimRef, the label also reaches the composites that it composes.
		toClaim := mapping("type", "FromCompositeFieldPath", "fromFieldPath", "metadata.labels["+xcrd.LabelKeyClaimNamespace+"]", "toFieldPath", "metadata.namespace")
		set(toClaim, "policy", mapping("fromFieldPath", "Required"))
		patches = append(patches, toClaim)
	}
	for _, patch := range items(template, "patches") {
		if text(patch, "type") == "PatchSet" {
			patches = append(patches, sets.convert(r, patch)...)
		} else {
			converted, _ := r.patch(patch)
			patches = append(patches, converted...)
		}
	}
	if old := get(template, "patches"); isList(old) {
		old.Content = patches
	} else if len(patches) > 0 {
		setAfter(template, "base", "patches", list(patches...))
	}
	for _, check := range items(template, "readinessChecks") {
		r.readPath(get(check, "fieldPath"))
	}
	for _, detail := range items(template, "connectionDetails") {
		r.readPath(get(detail, "fromFieldPath"))
		r.connectionKey(get(detail, "fromConnectionSecretKey"))
	}
}
