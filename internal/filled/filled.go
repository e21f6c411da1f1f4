// Package filled makes values in which every field is set, for tests that a
// conversion drops none, whichever fields its types gain later.
package filled

import (
	"fmt"
	"reflect"
)

// New returns a T with a value in each exported field, but for functions and
// interfaces. A type that holds itself is filled two levels deep.
func New[T any]() *T {
	value := new(T)
	fill(reflect.ValueOf(value).Elem(), map[reflect.Type]int{})
	return value
}

func fill(v reflect.Value, depth map[reflect.Type]int) {
	switch t := v.Type(); {
	case v.CanInt():
		v.SetInt(1)
	case v.CanUint():
		v.SetUint(1)
	case v.CanFloat():
		v.SetFloat(1)
	case t.Kind() == reflect.Bool:
		v.SetBool(true)
	case t.Kind() == reflect.String:
		v.SetString("text")
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		fill(v.Elem(), depth)
	case t.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(t, 1, 1))
		fill(v.Index(0), depth)
	case t.Kind() == reflect.Map:
		key, item := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		fill(key, depth)
		fill(item, depth)
		v.Set(reflect.MakeMap(t))
		v.SetMapIndex(key, item)
	case t.Kind() == reflect.Struct && depth[t] < 2:
		depth[t]++
		for _, field := range v.Fields() {
			if field.CanSet() {
				fill(field, depth)
			}
		}
		depth[t]--
	}
}

// Unset lists the fields of the struct that value points to which have their zero value.
func Unset(value any) []string {
	var names []string
	v := reflect.ValueOf(value).Elem()
	for field, content := range v.Fields() {
		if content.IsZero() && content.Kind() != reflect.Func {
			names = append(names, fmt.Sprint(v.Type(), ".", field.Name))
		}
	}
	return names
}
