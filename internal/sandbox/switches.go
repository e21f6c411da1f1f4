package sandbox

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
)

// Always is the number of calls that keeps a Switch on until it is lifted.
const Always = -1

// A Switch makes a cloud misbehave as the real one sometimes does. It picks
// calls by a regular expression that is matched against their Action.
type Switch struct {
	cloud  *Cloud
	action *regexp.Regexp
	wrap   func(call Call, emulator http.Handler) http.Handler
	// after is the call that must come first, until it has come.
	after      *regexp.Regexp
	left, hits int
}

// Throttle refuses the next n matching calls as over the rate limit, in the form of the call's protocol.
func (c *Cloud) Throttle(action string, n int) *Switch {
	return c.add(&Switch{action: regexp.MustCompile(action), left: n, wrap: answerWith(c.protocol.throttled, http.StatusTooManyRequests)})
}

// Lag waits for a call that matches create, and answers the next n calls that
// match read as if nothing had been created.
func (c *Cloud) Lag(create, read string, n int) *Switch {
	return c.add(&Switch{after: regexp.MustCompile(create), action: regexp.MustCompile(read), left: n, wrap: answerWith(c.protocol.absent, http.StatusNotFound)})
}

// LoseAnswer carries out the next n matching calls, and drops the connection instead of answering.
func (c *Cloud) LoseAnswer(action string, n int) *Switch {
	return c.add(&Switch{action: regexp.MustCompile(action), left: n, wrap: func(_ Call, emulator http.Handler) http.Handler {
		return http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			emulator.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		})
	}})
}

func answerWith(handler http.Handler, status int) func(Call, http.Handler) http.Handler {
	if handler == nil {
		handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, http.StatusText(status), status) })
	}
	return func(Call, http.Handler) http.Handler { return handler }
}

// Hits returns the number of calls that the switch has changed.
func (s *Switch) Hits() int {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	return s.hits
}

// Lift turns the switch off.
func (s *Switch) Lift() {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	s.cloud.switches = slices.DeleteFunc(s.cloud.switches, func(other *Switch) bool { return other == s })
}

func (c *Cloud) add(s *Switch) *Switch {
	c.mu.Lock()
	defer c.mu.Unlock()
	s.cloud, c.switches = c, append(c.switches, s)
	return s
}

// switched puts the switches that pick a call before the emulator, the newest outermost.
func (c *Cloud) switched(call Call, emulator http.Handler) http.Handler {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.switches {
		switch {
		case s.after != nil:
			if s.after.MatchString(call.Action) {
				s.after = nil
			}
		case s.left != 0 && s.action.MatchString(call.Action):
			s.left--
			s.hits++
			emulator = s.wrap(call, emulator)
		}
	}
	return emulator
}
