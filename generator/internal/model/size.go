package model

import "github.com/terrakind/terrakind/engine/kind"

// maxFields keeps a CRD, which describes each argument three times, well below
// the 1.5 MiB that etcd stores.
const maxFields = 1000

// limitSize makes a kind that has too many fields fit: it describes as many
// whole levels as maxFields allows, and makes the last level's blocks free-form.
func limitSize(schema *Type) {
	var above []*Field
	level, total := schema.Fields, 0
	for len(level) > 0 {
		if total += len(level); total > maxFields && above != nil {
			freeForm(above)
			return
		}
		above, level = level, nil
		for _, f := range above {
			if obj := f.Nested(); obj != nil {
				level = append(level, obj.Fields...)
			}
		}
	}
}

// freeForm keeps describing the way to each sensitive or omitted field, so
// that the API server never stores such a field's value.
func freeForm(fields []*Field) {
	for _, f := range fields {
		obj := f.Nested()
		if obj == nil {
			continue
		}
		if hides(obj) {
			freeForm(obj.Fields)
		} else {
			f.Flags |= kind.FreeForm
		}
	}
}

// hides reports whether t has a sensitive or omitted field at any depth.
func hides(t *Type) (found bool) {
	t.objects(func(obj *Type) {
		for _, f := range obj.Fields {
			found = found || !f.InStatus()
		}
	})
	return found
}
