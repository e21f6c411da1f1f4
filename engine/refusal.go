package engine

import "github.com/terrakind/terrakind/engine/internal/lifecycle"

// NameTaken is the error with which [Settings].CheckCreate says that the name is not free, and what to do about it.
func NameTaken(message string) error {
	return &lifecycle.Error{Class: lifecycle.Refused, Reason: lifecycle.ReasonNameTaken, Message: message}
}
