// Package scrub takes secrets out of text that users are shown.
package scrub

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	hidden = "(hidden)"
	// minSecret is the shortest text that is scrubbed. Hiding "1" or "no" everywhere would give it away.
	minSecret = 4
	// minPart is the shortest part of a secret that is hidden, and minWord the shortest that is hidden though it is a
	// plain word from the secret's middle. Any error would otherwise lose the word "password" to "My-password-1".
	minPart = 6
	minWord = 12
	// maxMessage bounds the text of a condition or event.
	maxMessage = 2000
	// maxScrubbed bounds the text that is searched for parts. Nothing beyond it is shown.
	maxScrubbed = 8 * maxMessage
)

// A Scrubber has secrets in the forms in which providers and clouds quote them, the longest first.
type Scrubber []string

// New returns a Scrubber for some secrets.
func New(secrets []string) Scrubber {
	var forms Scrubber
	for _, secret := range secrets {
		for _, text := range slices.Compact([]string{secret, strings.TrimSpace(secret)}) {
			if len(text) < minSecret || text == "true" || text == "false" {
				continue
			}
			quoted := strconv.Quote(text)
			inJSON, _ := json.Marshal(text) // A string always encodes.
			forms = append(forms, slices.Compact([]string{
				text, quoted[1 : len(quoted)-1], string(inJSON[1 : len(inJSON)-1]),
				url.QueryEscape(text), url.PathEscape(text), base64.StdEncoding.EncodeToString([]byte(text)),
			})...)
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return len(b) - len(a) })
	return forms
}

// Hide replaces whole secrets.
func (s Scrubber) Hide(text string) string {
	for _, form := range s {
		text = strings.ReplaceAll(text, form, hidden)
	}
	return text
}

// Message makes an error's text fit for a condition: one bounded line, with no secret or part of one.
func (s Scrubber) Message(text string) string {
	return Shorten(strings.Join(strings.Fields(s.hideParts(text)), " "), maxMessage)
}

// Shorten cuts a text to about so many bytes.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "..."
}

// hideParts also replaces what is only a piece of one, as a cloud quotes that cuts its messages short.
func (s Scrubber) hideParts(text string) string {
	text = Shorten(s.Hide(text), maxScrubbed)
	// The secrets may be long and the text is not, so the text is indexed.
	places := map[string][]int{}
	for i := 0; i+minPart <= len(text); i++ {
		places[text[i:i+minPart]] = append(places[text[i:i+minPart]], i)
	}
	secret := make([]bool, len(text))
	for _, form := range s {
		for from := 0; from+minPart <= len(form); from++ {
			for _, at := range places[form[from:from+minPart]] {
				if secret[at] && secret[at+minPart-1] || (from > 0 && at > 0 && form[from-1] == text[at-1]) {
					continue
				}
				n := commonPrefix(form[from:], text[at:])
				if word := strings.Trim(text[at:at+n], ` -_.:"`); from == 0 && n >= minPart+2 || n >= minWord || strings.ContainsFunc(word, notLetter) && len(word) >= minPart {
					for i := at; i < at+n; i++ {
						secret[i] = true
					}
				}
			}
		}
	}
	return mask(text, secret)
}

func notLetter(r rune) bool { return !unicode.IsLetter(r) }

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func mask(text string, secret []bool) string {
	var masked strings.Builder
	for i := range len(text) {
		switch {
		case !secret[i]:
			masked.WriteByte(text[i])
		case i == 0 || !secret[i-1]:
			masked.WriteString(hidden)
		}
	}
	return strings.ToValidUTF8(masked.String(), "")
}
