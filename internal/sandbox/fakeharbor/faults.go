package fakeharbor

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// faults are the ways to fail that a test can switch on.
type faults struct {
	sync.Mutex
	lag       time.Duration
	hidden    map[string]time.Time // until when, by path
	throttled int
	normalize func(string) string

	holdReplications atomic.Bool
}

// HoldReplications leaves each new run of a replication in progress until it is stopped.
func (s *Server) HoldReplications() { s.faults.holdReplications.Store(true) }

// ShowLate hides each new object from reads and lists for this long, as a Harbor
// with a cache or a database replica does. Writes see it at once. Zero shows all.
func (s *Server) ShowLate(d time.Duration) {
	s.faults.Lock()
	defer s.faults.Unlock()
	s.faults.lag, s.faults.hidden = d, map[string]time.Time{}
}

// Throttle answers the next requests with 429 and carries none of them out, as the proxy before a busy Harbor does.
func (s *Server) Throttle(requests int) {
	s.faults.Lock()
	defer s.faults.Unlock()
	s.faults.throttled = requests
}

// NormalizeDescriptions makes Harbor accept any description and store what f makes of it. Nil ends that.
func (s *Server) NormalizeDescriptions(f func(string) string) {
	s.faults.Lock()
	defer s.faults.Unlock()
	s.faults.normalize = f
}

// throttle reports whether it has answered the request.
func (f *faults) throttle(w http.ResponseWriter) bool {
	f.Lock()
	refuse := f.throttled > 0
	if refuse {
		f.throttled--
	}
	f.Unlock()
	if refuse {
		w.Header().Set("Retry-After", "1")
		http.Error(w, "<html><title>429 Too Many Requests</title></html>", http.StatusTooManyRequests)
	}
	return refuse
}

func (f *faults) beforeWrite(c *call) {
	f.Lock()
	defer f.Unlock()
	var object map[string]any
	if f.normalize == nil || json.Unmarshal(c.body, &object) != nil {
		return
	}
	if text, ok := object["description"].(string); ok {
		object["description"] = f.normalize(text)
		c.body, _ = json.Marshal(object) // It has just been decoded.
	}
}

// afterCall notes a new object, and takes those that are not to show yet out of a read's answer.
func (f *faults) afterCall(c *call, body []byte) ([]byte, error) {
	f.Lock()
	defer f.Unlock()
	if f.lag == 0 {
		return body, nil
	}
	if !reads(c.Request) {
		if location := c.answer.Get("Location"); location != "" {
			f.hidden[location] = time.Now().Add(f.lag)
		}
		return body, nil
	}
	var many []map[string]json.RawMessage
	if json.Unmarshal(body, &many) == nil {
		return json.Marshal(slices.DeleteFunc(many, func(item map[string]json.RawMessage) bool { return f.hides(c.URL.Path, item) }))
	}
	var one map[string]json.RawMessage
	_ = json.Unmarshal(body, &one) // An answer that is no object has only its path.
	if time.Now().Before(f.hidden[c.URL.EscapedPath()]) || f.hides(path.Dir(c.URL.Path), one) {
		return nil, notFound("%s not found", strings.TrimPrefix(c.URL.Path, apiPath+"/"))
	}
	return body, nil
}

func (f *faults) hides(collection string, item map[string]json.RawMessage) bool {
	for _, key := range []string{"id", "user_id", "project_id"} {
		if id, ok := item[key]; ok {
			return time.Now().Before(f.hidden[fmt.Sprintf("%s/%s", collection, id)])
		}
	}
	return false
}
