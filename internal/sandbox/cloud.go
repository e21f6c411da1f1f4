package sandbox

import (
	"bytes"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

// A Cloud is an emulator behind a recorder, with what a provider needs to reach it.
type Cloud struct {
	// Name is the provider's: aws, azure or harbor.
	Name string
	// URL is for the provider. Calls to it are recorded and can be intercepted.
	URL string
	// DirectURL reaches the same emulator behind the recorder's back.
	DirectURL string
	// Account is the AWS account or the Azure subscription.
	Account string

	// Credentials is the content of the Secret that the ProviderConfig names.
	Credentials string
	// Settings are the fields of the ProviderConfig's spec other than credentials.
	Settings map[string]any
	// Plugin names the Terraform provider to run, if the provider is not linked.
	Plugin string
	// PluginEnv points the plugin at the emulator.
	PluginEnv []string

	cert     *Certificate
	servers  []*httptest.Server
	protocol protocol

	mu          sync.Mutex
	calls       []*Call
	interceptor Interceptor
	switches    []*Switch
	unrecorded  bool
}

// A Call is one request from a provider to a cloud.
type Call struct {
	Method, Path string
	// Action is AWS's name for the operation, where the request carries one.
	// Otherwise it is the method and the path, with a space between.
	Action string
	Body   []byte
	// Write is set if the call asks for a change.
	Write bool
	// Status is 0 until the call is answered.
	Status int
}

func (c Call) String() string { return fmt.Sprintf("%s: %d", c.Action, c.Status) }

// An Interceptor picks the handler of a call: the emulator, or one that fails,
// stalls or loses the emulator's answer.
type Interceptor func(call Call, emulator http.Handler) http.Handler

// A protocol is how a cloud is spoken to.
type protocol struct {
	tls bool
	// direct serves DirectURL in the emulator's place.
	direct http.Handler
	// classify corrects Action and Write where the HTTP method does not tell.
	classify func(*http.Request, *Call)
	// throttled answers a call that is over the rate limit, and absent a read
	// of what does not exist. Without them the answer is a bare 429 or 404.
	throttled, absent http.Handler
}

func (s *Sandbox) serveCloud(name string, emulator http.Handler, p protocol) *Cloud {
	c := &Cloud{Name: name, cert: s.Cert, protocol: p}
	c.URL = c.serve(c.record(emulator, p), p.tls)
	if p.direct == nil {
		p.direct = emulator
	}
	c.DirectURL = c.serve(p.direct, false)
	s.onClose(c.Close)
	return c
}

func (c *Cloud) serve(handler http.Handler, secure bool) string {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // Killed providers drop their connections.
	if secure {
		server.TLS = &tls.Config{Certificates: []tls.Certificate{c.cert.pair}}
		server.StartTLS()
	} else {
		server.Start()
	}
	c.servers = append(c.servers, server)
	return server.URL
}

func (c *Cloud) record(emulator http.Handler, p protocol) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		call := Call{
			Method: r.Method, Path: r.URL.Path, Action: r.Method + " " + r.URL.Path, Body: body,
			Write: r.Method != http.MethodGet && r.Method != http.MethodHead,
		}
		if p.classify != nil {
			p.classify(r, &call)
		}
		c.mu.Lock()
		recorded, interceptor := new(call), c.interceptor
		if !c.unrecorded {
			c.calls = append(c.calls, recorded)
		}
		c.mu.Unlock()

		handler := c.switched(call, emulator)
		if interceptor != nil {
			handler = interceptor(call, handler)
		}
		answer := &statusWriter{ResponseWriter: w, status: http.StatusOK}
		handler.ServeHTTP(answer, r)
		c.mu.Lock()
		recorded.Status = answer.status
		c.mu.Unlock()
	})
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap serves http.ResponseController.
func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// Intercept routes later calls through interceptor. Nil ends that.
func (c *Cloud) Intercept(interceptor Interceptor) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.interceptor = interceptor
}

// StopRecording keeps a long-lived sandbox from growing.
func (c *Cloud) StopRecording() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unrecorded = true
}

// Calls returns the calls so far, oldest first.
func (c *Cloud) Calls() []Call {
	c.mu.Lock()
	defer c.mu.Unlock()
	calls := make([]Call, len(c.calls))
	for i, call := range c.calls {
		calls[i] = *call
	}
	return calls
}

// Writes returns the calls that asked for a change.
func (c *Cloud) Writes() []Call {
	return slices.DeleteFunc(c.Calls(), func(call Call) bool { return !call.Write })
}

// Count returns the number of calls with an Action.
func (c *Cloud) Count(action string) int {
	return len(slices.DeleteFunc(c.Calls(), func(call Call) bool { return call.Action != action }))
}

// Client returns an HTTP client that trusts the cloud's certificate.
func (c *Cloud) Client() *http.Client { return c.cert.Client() }

// Close stops serving, without waiting for calls that an interceptor holds.
func (c *Cloud) Close() {
	for _, server := range c.servers {
		_ = server.Config.Close()
	}
}
