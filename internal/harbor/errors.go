package harbor

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// errGone says that an object is known not to exist.
var errGone = errors.New("not found in Harbor")

// A refusal is an answer with an error status.
type refusal struct {
	call   string
	status int
	// message is empty unless the answer had the form of Harbor's errors.
	message string
}

func newRefusal(call string, status int, body []byte) *refusal {
	var answer struct{ Errors []struct{ Message string } }
	_ = json.Unmarshal(body, &answer) // Proxies answer in HTML.
	var messages []string
	for _, e := range answer.Errors {
		messages = append(messages, e.Message)
	}
	return &refusal{call: call, status: status, message: strings.Join(messages, "; ")}
}

// Error has the path and Harbor's words in quotes. Both can hold a user's names,
// and the engine classifies an error by its text outside quotes.
func (r *refusal) Error() string {
	status := fmt.Sprintf("%s: HTTP %d %s", r.call, r.status, http.StatusText(r.status))
	switch {
	case r.status == http.StatusUnauthorized:
		return status + ": Harbor refused the credentials"
	case r.message == "":
		return status + ", with no reason from Harbor; check url and any proxy before it"
	case strings.Contains(r.message, `"`):
		// Escaping would disguise a password that the message repeats, and the engine could not hide it.
		return status + ": `" + r.message + "`"
	default:
		return status + `: "` + r.message + `"`
	}
}

// Is makes a 404 count as errGone only if Harbor gave it for an object. One
// from a proxy, or for a route that Harbor lacks, says nothing about the object.
func (r *refusal) Is(target error) bool {
	return target == errGone && r.status == http.StatusNotFound &&
		r.message != "" && !strings.HasPrefix(r.message, "path /")
}

func refused(err error, status int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.status == status
}

func refusedWith(err error, status int, message string) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.status == status && strings.Contains(r.message, message)
}
