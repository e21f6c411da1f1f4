// Package fakeazure imitates Azure Resource Manager and its token services,
// closely enough for the real azurerm provider to run against it.
//
// What all resources share is in store.go. What one resource provider fills in
// or refuses is in the file of that name. Operations finish at once, though
// clients are told to poll for them wherever Azure would. The ways in which a
// test can make it fail are in switches.go.
package fakeazure

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"sync"
)

// maxBody is Resource Manager's limit on a request.
const maxBody = 4 << 20

// A Server is one cloud with one subscription. It must be served over TLS,
// because the provider accepts nothing else.
type Server struct {
	signingKey []byte

	mu      sync.Mutex
	store   store
	signIns []SignIn
	switches
}

// New returns a cloud whose subscription is empty.
func New() *Server {
	return &Server{signingKey: []byte(rand.Text()), store: newStore(), switches: newSwitches()}
}

// IsWrite reports whether a request may change a resource. Azure also uses POST
// to sign in, to read secrets and to check names.
func IsWrite(method, urlPath string) bool {
	if method != http.MethodPost {
		return method != http.MethodGet && method != http.MethodHead
	}
	action := strings.ToLower(path.Base(urlPath))
	return action != "token" && action != "checknameavailability" && action != "sharedkeys" && !strings.HasPrefix(action, "list") && !strings.HasPrefix(action, "get")
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.Host, "."+StorageDomain) {
		s.serveStorage(w, r)
		return
	}
	s.serve(w, r, s.route)
}

// Portal returns Resource Manager as someone sees it who has signed in already,
// and who need not name an API version.
func (s *Server) Portal() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, s.manage) })
}

// A reply is a successful answer.
type reply struct {
	status int
	body   object
	// poll sends the client to an operation's URL for the outcome.
	poll bool
	// operation is that URL's path, if the operation does not succeed.
	operation string
}

func ok(body object) reply { return reply{status: http.StatusOK, body: body} }

// A refusal is an error as Azure words it.
type refusal struct {
	status        int
	code, message string
	// oauth selects the token services' format.
	oauth bool
}

func (r *refusal) Error() string { return r.code + ": " + r.message }

func refuse(status int, code, format string, args ...any) error {
	return &refusal{status: status, code: code, message: fmt.Sprintf(format, args...)}
}

func badRequest(code, format string, args ...any) error {
	return refuse(http.StatusBadRequest, code, format, args...)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, answer func(*http.Request) (reply, error)) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	rep, err := answer(r)
	if err != nil {
		rep = errorReply(err)
	}
	respond(w, r, rep)
}

func respond(w http.ResponseWriter, r *http.Request, rep reply) {
	if _, found := vaultName(r); found && rep.status == http.StatusUnauthorized {
		// A vault's clients send a token only when they are challenged for one.
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer authorization="https://login.%s/%s", resource="https://%s"`, domain, TenantID, VaultDomain))
	}
	if rep.poll {
		w.Header().Set("Azure-AsyncOperation", baseURL(r)+cmp.Or(rep.operation, operationPath)+"?api-version=2020-01-01")
	}
	if rep.body == nil {
		w.WriteHeader(rep.status)
		return
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(rep.status)
	_ = json.NewEncoder(w).Encode(rep.body) // It fails only if the client has left.
}

func errorReply(err error) reply {
	r := &refusal{status: http.StatusInternalServerError, code: "InternalServerError", message: err.Error()}
	if errors.As(err, &r) && r.oauth {
		return reply{status: r.status, body: object{"error": r.code, "error_description": r.message}}
	}
	return reply{status: r.status, body: object{"error": object{"code": r.code, "message": r.message}}}
}

func baseURL(r *http.Request) string {
	if r.TLS == nil {
		return "http://" + r.Host
	}
	return "https://" + r.Host
}

func (s *Server) route(r *http.Request) (reply, error) {
	switch urlPath := path.Clean(r.URL.Path); {
	case urlPath == "/metadata/endpoints":
		return ok(cloudMetadata(baseURL(r))), nil
	case urlPath == ManagedIdentityPath:
		return s.managedIdentityToken(r)
	case strings.HasSuffix(urlPath, tokenPath):
		return s.clientToken(r)
	}
	if err := s.authenticate(r); err != nil {
		return reply{}, err
	}
	if !r.URL.Query().Has("api-version") {
		return reply{}, badRequest("MissingApiVersionParameter", "The api-version query parameter (?api-version=) is required for all requests.")
	}
	return s.manage(r)
}

const operationPath = "/operations/done"

// manage answers one request to Resource Manager or to a vault. A refused request changes nothing.
func (s *Server) manage(r *http.Request) (reply, error) {
	id := resourceID(path.Clean(r.URL.Path))
	if id.dir().is("/operations") {
		return s.outcome(string(id))
	}
	body := object{}
	if err := json.NewDecoder(r.Body).Decode(&body); (err != nil && !errors.Is(err, io.EOF)) || body == nil {
		return reply{}, badRequest("InvalidRequestContent", "The request content must be a JSON object of at most %d bytes.", maxBody)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	draft := s.store.draft(baseURL(r))
	handle := draft.handle
	if vault, found := vaultName(r); found {
		handle = func(item request) (reply, error) { return draft.handleItem(vault, item) }
	}
	rep, err := handle(request{method: r.Method, id: id, query: r.URL.Query(), body: body})
	if err != nil {
		return reply{}, err
	}
	s.store = *draft
	if r.Method == http.MethodPut || r.Method == http.MethodPatch {
		rep = s.failIfSet(id, rep)
	}
	return s.recaseIfSet(rep), nil
}

func cloudMetadata(base string) object {
	return object{
		"name":                     "Sandbox",
		"resourceManager":          base + "/",
		"microsoftGraphResourceId": base + "/",
		"authentication":           object{"loginEndpoint": base, "audiences": []any{base + "/"}, "tenant": "common", "identityProvider": "AAD"},
		"suffixes":                 object{"keyVaultDns": VaultDomain, "storage": StorageDomain, "acrLoginServer": "azurecr." + domain},
	}
}

// domain ends every host name that the fake hands out. It never resolves.
const domain = "sandbox.invalid"
