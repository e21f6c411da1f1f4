package expression

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/terrakind/terrakind/engine/kind"
)

// checkAttributes refuses a name that a status.atProvider will never have, which would otherwise be awaited for ever.
func checkAttributes(checked *cel.Ast, variables map[string]*kind.Type) (err error) {
	root, shadowed := checked.NativeRep().Expr(), map[string]bool{}
	ast.PostOrderVisit(root, ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.ComprehensionKind {
			shadowed[e.AsComprehension().IterVar()] = true
		}
	}))
	known := map[int64]attribute{}
	ast.PostOrderVisit(root, ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.IdentKind && !shadowed[e.AsIdent()] {
			known[e.ID()] = attribute{e.AsIdent(), variables[e.AsIdent()]}
		} else if operand, key := selection(e); operand != nil && known[operand.ID()].t != nil && err == nil {
			known[e.ID()], err = known[operand.ID()].child(key)
		}
	}))
	return err
}

// selection splits a.b, a.?b and a[b]. The key is nil if it is computed.
func selection(e ast.Expr) (operand ast.Expr, key any) {
	switch {
	case e.Kind() == ast.SelectKind:
		return e.AsSelect().Operand(), types.String(e.AsSelect().FieldName())
	case e.Kind() == ast.CallKind && slices.Contains([]string{operators.Index, operators.OptIndex, operators.OptSelect}, e.AsCall().FunctionName()):
		arguments := e.AsCall().Args()
		return arguments[0], arguments[1].AsLiteral()
	default:
		return nil, nil
	}
}

// An attribute is a part of a variable. Its type is nil if that is not known.
type attribute struct {
	path string
	t    *kind.Type
}

func (a attribute) child(key any) (attribute, error) {
	name, named := key.(types.String)
	switch shape := a.t.Shape; {
	case named && (shape == kind.ShapeList || shape == kind.ShapeSet):
		return a, fmt.Errorf("%s is a list; pick an item, as in %[1]s[0].%s", a.path, name)
	case named && (shape == kind.ShapeString || shape == kind.ShapeNumber || shape == kind.ShapeBool):
		return a, fmt.Errorf("%s has no parts, so there is no %[1]s.%s", a.path, name)
	case shape != kind.ShapeObject || key == nil:
		return attribute{a.path + "[...]", a.t.Elem}, nil
	case !named:
		return a, fmt.Errorf("%s is an object, not a list; leave out [%v]", a.path, key)
	}
	i := slices.IndexFunc(a.t.Fields, func(f kind.Field) bool {
		return (f.API == string(name) || f.Name == string(name)) && !f.Is(kind.Omitted)
	})
	if i < 0 {
		return a, fmt.Errorf("%s has no attribute %q; it has those of status.atProvider, which kubectl explain lists", a.path, string(name))
	}
	switch f := &a.t.Fields[i]; {
	case f.Is(kind.Sensitive | kind.Concealed):
		return a, fmt.Errorf("%s.%s is sensitive, and so is not in status.atProvider", a.path, name)
	case f.API != string(name):
		return a, fmt.Errorf("%s has no attribute %q; write %s", a.path, string(name), f.API)
	case f.Is(kind.Single):
		return attribute{a.path + "." + f.API, f.Type.Elem}, nil
	default:
		return attribute{a.path + "." + f.API, f.Type}, nil
	}
}
