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

func TestPartsOfASecretAreHiddenAndPlainWordsAreNot(t *testing.T) {
	scrubber := New([]string{"My-password-7Qx9zLk2", "correcthorsebatterystaple"})
	for text, want := range map[string]string{
		"the value 'My-password-7Q...' is weak": "the value '(hidden)...' is weak",
		"it ends in ****x9zLk2":                 "it ends in ****(hidden)",
		"bad value correcthor...":               "bad value (hidden)...",
		"near horsebatterysta":                  "near (hidden)",
		"the password is not correct":           "the password is not correct",
		"two\n  lines":                          "two lines",
	} {
		if got := scrubber.Message(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
