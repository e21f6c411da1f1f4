package scrub

import "testing"

func TestSecretsAreHiddenInEachSpelling(t *testing.T) {
	scrub := New([]string{"p\"a s<s\n", "p\"a s<s\nlonger", "no"}).Hide
	for text, want := range map[string]string{
		"bad p\"a s<s\nlonger!":     "bad (hidden)!",
		`trimmed: p"a s<s.`:         "trimmed: (hidden).",
		`quoted "p\"a s<s\n"`:       `quoted "(hidden)"`,
		`{"x": "p\"a s\u003cs\n"}`:  `{"x": "(hidden)"}`,
		"?x=p%22a+s%3Cs%0A&y":       "?x=(hidden)&y",
		"Basic cCJhIHM8cwo=":        "Basic (hidden)",
		"no secret is this short  ": "no secret is this short  ",
	} {
		if got := scrub(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
