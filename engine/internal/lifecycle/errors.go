package lifecycle

import (
	"errors"
	"fmt"
)

// A Class says what an error shows about the request that it answers.
type Class string

// The classes. With all but Unanswered and Failed, the request was not carried out.
const (
	// Waiting is for an input that has not arrived. It is nobody's fault.
	Waiting Class = "Waiting"
	// Refused is a request that is wrong as it stands.
	Refused Class = "Refused"
	// Taken is a refusal because the resource exists, and NotFound because something does not.
	Taken    Class = "Taken"
	NotFound Class = "NotFound"
	// Denied is about the credentials.
	Denied Class = "Denied"
	// Throttled and Unavailable are requests that may be carried out later.
	Throttled   Class = "Throttled"
	Unavailable Class = "Unavailable"
	// Unanswered is a request that may have been carried out.
	Unanswered Class = "Unanswered"
	// Failed is a request that the cloud accepted, and then reported as failed.
	Failed Class = "Failed"
)

// Transient reports whether an error of this class says nothing about the resource.
func (c Class) Transient() bool {
	return c == Denied || c == Throttled || c == Unavailable || c == Unanswered
}

// An Error is safe to show: it holds no secret.
type Error struct {
	Class   Class  `json:"class"`
	Message string `json:"message"`
	// Reason, if set, is that of Synced in place of the class's own.
	Reason Reason `json:"reason,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an error of a class.
func Errorf(class Class, format string, arguments ...any) *Error {
	return &Error{Class: class, Message: fmt.Sprintf(format, arguments...)}
}

// WaitingFor is the error for something whose arrival wakes the resource.
func WaitingFor(format string, arguments ...any) *Error {
	return Errorf(Waiting, "waiting for "+format, arguments...)
}

// AsError keeps the whole text of err, and the class and reason of the Error that it wraps. One with no class may pass.
func AsError(err error) *Error {
	if err == nil {
		return nil
	}
	whole := &Error{Class: Unavailable, Message: err.Error()}
	if inner, ok := errors.AsType[*Error](err); ok {
		whole.Class, whole.Reason = inner.Class, inner.Reason
	}
	return whole
}
