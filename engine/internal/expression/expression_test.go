package expression

import (
	"strings"
	"testing"

	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

func object(fields ...kind.Field) *kind.Type {
	return &kind.Type{Shape: kind.ShapeObject, Fields: fields}
}

func field(name string, t *kind.Type, flags kind.Flags) kind.Field {
	return kind.Field{Name: strings.ToLower(name), API: name, Type: t, Flags: flags | kind.Optional}
}

var schema = object(
	field("arn", kind.StringType, 0), field("dnsName", kind.StringType, 0), field("port", kind.NumberType, 0), field("public", kind.BoolType, 0),
	field("password", kind.StringType, kind.Sensitive), field("userData", kind.StringType, kind.Concealed), field("tags", kind.MapOf(kind.StringType), 0),
	field("network", kind.ListOf(object(field("zones", kind.SetOf(kind.StringType), 0))), kind.Single),
	field("rule", kind.ListOf(object(field("to", kind.StringType, 0), field("port", kind.NumberType, 0))), 0),
)

func parse(t *testing.T, text string) (parsed map[string]any) {
	t.Helper()
	if err := value.Parse([]byte(text), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

func evaluate(t *testing.T, text string) (any, error) {
	t.Helper()
	e, err := Compile(text, map[string]*kind.Type{"db": schema, "planned": schema, "foreign": nil})
	if err != nil {
		return nil, err
	}
	return e.Evaluate(t.Context(), map[string]any{
		"db":      parse(t, `{"arn": "a:\"<b>", "port": 9007199254740993, "network": {"zones": ["b", "a"]}, "rule": [{"to": "x"}]}`),
		"planned": map[string]any{"arn": value.Unknown{}, "dnsName": "known", "network": value.Unknown{}},
		"foreign": value.Unknown{},
	})
}

func TestEvaluate(t *testing.T) {
	doubled := "[[1]]" + strings.Repeat(".map(a, a + a)", 40)
	nested := "[1]" + strings.Repeat(".map(a, [a, a])", 40)
	long := "[lists.range(900).map(i, '" + strings.Repeat("a", 100) + "').join()]"
	for text, want := range map[string]string{
		`{"to": db.arn, "count": 5, "ratio": 0.5}`: `{"count":5,"ratio":0.5,"to":"a:\"<b>"}`,
		`db.port + 2`: `9007199254740995`,
		`db.network.zones.sort().join("+").upperAscii()`:  `A+B`,
		`"a.b.a".replace("a", "c").split(".").distinct()`: `["c","b"]`,
		`[db.arn.matches("^a"), db.arn.indexOf(":")]`:     `[true,1]`,
		`db.?dnsName.orValue("none")`:                     `none`,
		`db.?dnsName`:                                     `null`,
		`db.rule.map(db, db.to)`:                          `["x"]`,
		`urlEncode("p@ss /+:")`:                           `p%40ss%20%2F%2B%3A`,
		`lists.range(500).map(i, string(i)).size()`:       `500`,

		`planned.dnsName`:                  `known`,
		`{"to": [planned.arn + "/*"]}`:     `unknown`,
		`planned.network.zones[0]`:         `unknown`,
		`planned.arn.replace("a", "b")`:    `unknown`,
		`planned.?arn.orValue("fallback")`: `unknown`,
		`planned`:                          `unknown`,
		`"x" + foreign.any.thing`:          `unknown`,

		`db.dnsName`:          `no such key: dnsName`,
		`db.arn +`:            `Syntax error`,
		`other.arn`:           `undeclared reference to 'other', at line 1, column 1`,
		`db.arnn`:             `db has no attribute "arnn"`,
		`db.dnsname`:          `db has no attribute "dnsname"; write dnsName`,
		`db.rule[0].from`:     `db.rule[...] has no attribute "from"`,
		`db.rule.to`:          `db.rule is a list`,
		`db.network[0].zones`: `db.network is an object, not a list`,
		`db.password`:         `db.password is sensitive`,
		`db["userData"]`:      `db.userData is sensitive`,
		`db.arn + db.port`:    `no such overload`,
		`db.port.matches("")`: `no such overload`,
		`{1: 2}`:              `the result has a map with a key of type int`,
		`1.0 / 0.0`:           `the result has a number that is not finite`,
		`b"a"`:                `the result has a value of type bytes`,

		`lists.range(9000).all(a, lists.range(9000).all(b, true))`: ErrLimit.Error(),
		doubled + "[0].sort()":                                ErrLimit.Error(),
		nested + ".flatten(40)":                               ErrLimit.Error(),
		long + `.map(s, s.replace("a", s))`:                   ErrLimit.Error(),
		long + `.map(s, s.split("").join(s))`:                 ErrLimit.Error(),
		long + `.map(s, lists.range(20).map(i, s))`:           `the result is over 1 MiB`,
		strings.Repeat("(", 5000) + strings.Repeat(")", 5000): `expression recursion limit exceeded`,
	} {
		result, err := evaluate(t, text)
		got := Text(result)
		if _, unknown := result.(value.Unknown); unknown {
			got = "unknown"
		}
		if err != nil && !strings.HasPrefix(err.Error(), want) || err == nil && got != want {
			t.Errorf("%.80s\ngot  %.200s, %v\nwant %s", text, got, err, want)
		}
	}
}

func TestANameMustBeAnIdentifier(t *testing.T) {
	if _, err := Compile("1", map[string]*kind.Type{"my-db": nil}); err == nil || !strings.Contains(err.Error(), `"my-db" cannot be a name`) {
		t.Errorf("got %v", err)
	}
}

func TestSetField(t *testing.T) {
	const before = `{"rule":[{"to":"a"}],"tags":{"a":"1"}}`
	for _, c := range []struct{ path, text, want string }{
		{`arn`, `{"a": [1]}`, `"arn":"{\"a\":[1]}"`},
		{`arn`, `5`, `"arn":"5"`},
		{`port`, `"5432\n"`, `"port":5432`},
		{`public`, `"true"`, `"public":true`},
		{`tags.b`, `2`, `"tags":{"a":"1","b":"2"}`},
		{`tags["x.io/y"]`, `"z"`, `"tags":{"a":"1","x.io/y":"z"}`},
		{`tags[x.io/y]`, `"z"`, `"tags":{"a":"1","x.io/y":"z"}`},
		{`network.zones`, `["a"]`, `"network":{"zones":["a"]}`},
		{`rule[0].port`, `1`, `"rule":[{"port":1,"to":"a"}]`},
		{`rule[1]`, `{"to": "b", "port": null}`, `"rule":[{"to":"a"},{"to":"b"}]`},
		{`rule[2].to`, `"b"`, `[2] would leave a gap`},
		{`rule.to`, `"b"`, `forProvider.rule is a list`},
		{`rule`, `[{"too": "b"}]`, `the result[0] has no field "too"`},
		{`network[0].zones`, `[]`, `forProvider.network is an object`},
		{`network.zones`, `"a"`, `the result is of type string, and the field takes type set of string`},
		{`network.zones`, `[null]`, `the result[0] is null`},
		{`port`, `"many"`, `the result is of type string, and the field takes type number`},
		{`port`, `[1]`, `the result is of type list`},
		{`arn.x`, `1`, `forProvider.arn has no parts`},
		{`arnn`, `1`, `forProvider has no field "arnn"`},
		{`spec.forProvider.arn`, `1`, `starts inside forProvider`},
		{`passwordSecretRef.name`, `"x"`, `comes only from a Secret`},
		{`a..b`, `1`, `must be a path`},
	} {
		given := parse(t, before)
		got, err := func() (any, error) {
			f, err := ParseField(schema, c.path)
			if err != nil {
				return nil, err
			}
			result, err := evaluate(t, c.text)
			if err == nil {
				result, err = f.Fit(result)
			}
			if err != nil {
				return nil, err
			}
			return f.Set(given, result)
		}()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(Text(got), c.want) || Text(given) != before {
			t.Errorf("%s = %s\ngot  %s\nwant %s\nThe spec is now %s", c.path, c.text, Text(got), c.want, Text(given))
		}
	}
}
