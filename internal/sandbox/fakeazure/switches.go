package fakeazure

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// switches hold the ways in which a test has told the Server to misbehave as Azure sometimes does.
type switches struct {
	// failing is keyed by resource type in lower case, and failed by an operation's path.
	failing, failed map[string]object
	recase          bool
	expiredTokens   map[string]bool
	renewAlways     bool
}

func newSwitches() switches {
	return switches{failing: map[string]object{}, failed: map[string]object{}, expiredTokens: map[string]bool{}}
}

// FailOperations accepts each create and update of a resource type, such as
// "Microsoft.ContainerService/managedClusters", and ends its operation as
// Failed, until lift is called. As in Azure, the resource then shows the values
// that were asked for, and the provisioningState Failed until a write succeeds.
func (s *Server) FailOperations(resourceType, code, message string) (lift func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := strings.ToLower(resourceType)
	s.failing[key] = object{"code": code, "message": message}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.failing, key)
	}
}

func (s *Server) failIfSet(id resourceID, rep reply) reply {
	cause, resource := s.failing[strings.ToLower(id.typeName())], s.store.find(id).clone()
	if cause == nil || resource == nil {
		return rep
	}
	resource.set("properties.provisioningState", "Failed")
	s.store.save(resource)
	state := "Updating"
	if rep.status == http.StatusCreated {
		state = "Creating"
	}
	rep.body.set("properties.provisioningState", state)
	rep.poll, rep.operation = true, fmt.Sprintf("/operations/failed-%d", len(s.failed))
	s.failed[rep.operation] = cause
	return rep
}

// outcome answers a poll of an operation.
func (s *Server) outcome(operation string) (reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch cause := s.failed[operation]; {
	case cause != nil:
		return ok(object{"status": "Failed", "error": cause}), nil
	case operation == operationPath:
		return ok(object{"status": "Succeeded"}), nil
	}
	return reply{}, refuse(http.StatusNotFound, "NotFound", "The operation was not found.")
}

// RecaseIDs writes the resource group in each ID of later answers as
// "resourcegroups/NAME". Some of Azure's services change the one word, and some the other.
func (s *Server) RecaseIDs() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recase = true
}

var groupInID = regexp.MustCompile(`(?i)/resourceGroups/[^/"]+/`)

func (s *Server) recaseIfSet(rep reply) reply {
	if !s.recase || rep.body == nil {
		return rep
	}
	text, _ := json.Marshal(rep.body) // It holds only JSON's types.
	rep.body = nil
	_ = json.Unmarshal(groupInID.ReplaceAllFunc(text, func(group []byte) []byte {
		return []byte(strings.Replace(strings.ToUpper(string(group)), "RESOURCEGROUPS", "resourcegroups", 1))
	}), &rep.body)
	return rep
}

// ExpireToken refuses a ServiceAccountToken from now on.
func (s *Server) ExpireToken(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expiredTokens[token] = true
}

func (s *Server) expired(token string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.expiredTokens[token]
}

// ShortenAccessTokens issues access tokens that are due for renewal at once, so
// that a client signs in again for each call, as it does in an operation of an hour.
func (s *Server) ShortenAccessTokens() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.renewAlways = true
}

func (s *Server) statedLifetime() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.renewAlways {
		return 5 * time.Minute
	}
	return tokenLifetime
}

// Throttled is Resource Manager's answer to a call that is over the rate limit.
func Throttled(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Retry-After", "1")
	respond(w, r, errorReply(refuse(http.StatusTooManyRequests, "SubscriptionRequestsThrottled",
		"Number of requests for subscription '%s' exceeded the limit. Please try again after '1' seconds.", SubscriptionID)))
}

// NotFound is Resource Manager's answer to a read of what it does not know yet.
func NotFound(w http.ResponseWriter, r *http.Request) {
	respond(w, r, errorReply(refuse(http.StatusNotFound, "ResourceNotFound", "The Resource '%s' was not found.", r.URL.Path)))
}
