package terraform

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/internal/protocol"
)

// The protocol has no error codes, so the class of a refusal shows only in its
// text. None of these patterns can make a resource count as gone.
var (
	// failed is the cloud's report on work that it had accepted.
	failed = regexp.MustCompile(`(?i)polling failed|unexpected state|(status|provisioning ?state)\W{1,4}(failed|cancell?ed)\b`)
	// accepted is any error from the wait for such work.
	accepted = regexp.MustCompile(`(?i)waiting for|polling after`)
	// unread is all that Azure's SDK says when its question about such work gets an error in place of a status.
	unread     = regexp.MustCompile(`(?i)polling status \W*unknown`)
	unanswered = regexp.MustCompile(`(?i)i/o timeout|timeout (while|awaiting|exceeded)|timed out|deadline exceeded|context cancell?ed|\bEOF\b|connection reset|broken pipe|` +
		`response was nil|connection lost|closed network|stream error|GOAWAY|deserializ|server closed|` + status + `50[024]\b|internal server error|bad gateway|gateway time-?out`)
	throttled   = regexp.MustCompile(`(?i)` + status + `429\b|throttl|too ?many ?requests|rate exceeded|RequestLimitExceeded|SlowDown`)
	denied      = regexp.MustCompile(`(?i)` + status + `40[13]\b|unauthori[sz]ed|forbidden|access ?denied|expired|invalid_client|credentials|authenticat`)
	unavailable = regexp.MustCompile(`(?i)` + status + `503\b|unavailable|dial tcp|no such host|tls:|x509:`)
	taken       = regexp.MustCompile(`(?i)already ?(exists|owned|in use|taken|associated|attached)|duplicate|InUse\b|\.Conflict\b|` + status + `409\b`)
	notFound    = regexp.MustCompile(`(?i)not ?found|does not exist|no ?such|couldn't find|non-?existent`)

	// noResponse is how Go's HTTP client begins any error of a write that got no response.
	noResponse = regexp.MustCompile(`\b(Put|Post|Patch|Delete) "http[^"]*": `)

	signals = []*regexp.Regexp{failed, accepted, unread, unanswered, throttled, denied, unavailable, noResponse, taken, notFound}
	// statusCode is an HTTP status that the provider quotes.
	statusCode = regexp.MustCompile(`(?i)` + status + `(4\d\d)\b`)
)

const status = `(?:status|code|http|answered)\D{0,12}`

// refused reports whether the provider itself answered with the error.
func refused(err error) bool { return errors.As(err, new(protocol.Refusal)) }

// classOf classifies the text of a refusal.
func classOf(text string) lifecycle.Class {
	waited := accepted.MatchString(text)
	transient := throttled.MatchString(text) || denied.MatchString(text) || unavailable.MatchString(text)
	switch {
	case failed.MatchString(text):
		return lifecycle.Failed
	case waited && (transient || unanswered.MatchString(text) || notFound.MatchString(text) || unread.MatchString(text)):
		return lifecycle.Unanswered
	case waited:
		return lifecycle.Failed
	// A status of 4xx is an answer, whatever the cloud's message goes on to say about timeouts.
	case unanswered.MatchString(text) && !statusCode.MatchString(text):
		return lifecycle.Unanswered
	case throttled.MatchString(text):
		return lifecycle.Throttled
	case denied.MatchString(text):
		return lifecycle.Denied
	case unavailable.MatchString(text):
		return lifecycle.Unavailable
	case noResponse.MatchString(text) && !statusCode.MatchString(text):
		return lifecycle.Unanswered
	case taken.MatchString(text):
		return lifecycle.Taken
	case notFound.MatchString(text):
		return lifecycle.NotFound
	default:
		return lifecycle.Refused
	}
}

// withoutValues takes the user's own words out of an error, so that a queue called "timed-out" is refused like any other.
// A value that is nothing but such a word goes only where it is set off as a value, since the word may be the provider's too.
func withoutValues(text string, values []string) string {
	values = slices.DeleteFunc(slices.Clone(values), func(v string) bool { return v == "" || !strings.Contains(text, v) })
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	for _, v := range values {
		longest := 0
		for _, signal := range signals {
			longest = max(longest, len(signal.FindString(v)))
		}
		if longest > 0 && longest < len(v) {
			text = strings.ReplaceAll(text, v, "_")
			continue
		}
		for _, opening := range []string{`"`, `'`, "`", "(", "/", "[", "="} {
			if longest > 0 || opening == `"` || opening == "(" {
				text = replaceSetOff(text, opening, v)
			}
		}
	}
	return text
}

var closings = map[string]string{`"`: `"`, `'`: `'`, "`": "`", "(": ")", "[": "]"}

func replaceSetOff(text, opening, v string) string {
	return strings.ReplaceAll(text, opening+v+closings[opening], opening+"_"+closings[opening])
}

// neutral is the text of an error without the user's names and values. more are further such.
func (c *Client) neutral(err error, more ...string) string {
	return withoutValues(err.Error(), slices.Concat(more, value.Texts(c.merged()), []string{c.spec.Name, c.spec.ExternalName}))
}

// classify says what an error shows. more are names that the call was made with.
func (c *Client) classify(err error, more ...string) lifecycle.Class {
	switch own, ok := errors.AsType[*lifecycle.Error](err); {
	case err == nil:
		return ""
	case ok:
		return own.Class
	case !refused(err):
		return lifecycle.Unanswered
	default:
		return classOf(c.neutral(err, more...))
	}
}

// explain makes an error safe to show, and tells the connection what it means for the other resources.
// states are values of the resource that the error may quote.
func (c *Client) explain(err error, states ...cty.Value) *lifecycle.Error {
	var names []string
	for _, state := range states {
		names = append(names, value.Text(value.Get(state, c.kind.NameArgument)), value.Text(value.Get(state, "id")))
	}
	class := c.classify(err, names...)
	message := c.secrets(states...).Message(err.Error())
	if errors.Is(err, protocol.ErrCrashed) {
		c.connection.Crashed()
	}
	if !refused(err) && strings.Contains(err.Error(), context.DeadlineExceeded.Error()) {
		// A provider that answers no more may have run out of connections, which a new one has again.
		c.connection.Renew()
	}
	if refused(err) {
		text := c.neutral(err, names...)
		if advise := c.connection.Settings.Advice; advise != nil {
			message = strings.TrimSpace(advise(message) + " " + message)
		}
		if throttled.MatchString(text) {
			c.connection.Throttled()
		}
		if denied.MatchString(text) {
			// The provider may have cached a key or token that has been rotated since.
			c.connection.Renew()
			message += c.connection.Origin()
		}
	}
	return &lifecycle.Error{Class: class, Message: message}
}

// locate starts each of the provider's errors with the field that it is about, as the API names it.
func (c *Client) locate(err error) error {
	var refusal protocol.Refusal
	if !errors.As(err, &refusal) {
		return err
	}
	refusal = slices.Clone(refusal)
	for i, d := range refusal {
		if len(d.Path) > 0 {
			refusal[i].Summary = value.APIPath(c.kind.Schema, value.Dotted(d.Path)) + ": " + d.Summary
		}
	}
	// Providers report in a random order, which would change the status at every poll.
	slices.SortFunc(refusal, func(a, b protocol.Diagnostic) int { return strings.Compare(a.String(), b.String()) })
	return refusal
}
