// Package fakeharbor is an in-memory Harbor 2.16 for the sandbox and the tests.
//
// It fills in, leaves out and refuses what a real Harbor does, oddities
// included. It never opens a connection: see SetRemote.
package fakeharbor

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// The login of the built-in administrator.
const (
	Admin         = "admin"
	AdminPassword = "Harbor12345"
)

const (
	apiPath      = "/api/v2.0"
	maxBodyBytes = 1 << 20
)

// A Server is an http.Handler that is safe for concurrent use.
type Server struct {
	mux              *http.ServeMux
	requests, writes atomic.Int64
	logins           logins
	faults           faults
	sessions         sync.Map // the number of a user, by cookie

	mu           sync.RWMutex
	projects     *table[project]
	users        *table[user]
	groups       *table[group]
	robots       *table[robot]
	registries   *table[registry]
	replications *table[replication]
	labels       *table[label]
	webhooks     *table[webhook]
	retentions   *table[retention]
	preheats     *table[preheat]
	// Members and immutability rules are kept by project, and numbered across all.
	lastMember, lastRule int
	// leftRules are those of deleted projects, by project.
	leftRules  map[int]*table[immutabilityRule]
	directory  directory
	executions []execution
	remotes    map[string]Remote
	tokens     map[string]string
	settings   map[string]any
	allowlist  allowlist
	schedules  map[string]*job
	scanners   []*scanner
}

// New returns a freshly installed Harbor: one administrator, the public
// project "library" and the scanner "Trivy".
func New() *Server {
	s := &Server{
		mux:          http.NewServeMux(),
		projects:     newTable[project]("project %v not found"),
		users:        newTable[user]("user %v not found"),
		groups:       newTable[group]("the user group with id %v is not found"),
		robots:       newTable[robot]("robot %v not found"),
		registries:   newTable[registry]("registry %v not found"),
		replications: newTable[replication]("replication policy %v not found"),
		labels:       newTable[label]("label %v not found"),
		webhooks:     newTable[webhook]("notificationPolicy %v not found"),
		retentions:   newTable[retention]("bad request: no such Retention policy with id %v"),
		preheats:     newTable[preheat]("instance %v not found"),
		leftRules:    map[int]*table[immutabilityRule]{},
		remotes:      map[string]Remote{},
		tokens:       map[string]string{},
		settings:     defaultSettings(),
		allowlist:    allowlist{ID: 1, Items: []cve{}, times: now()},
		schedules:    map[string]*job{},
	}
	admin := &user{Name: Admin, RealName: "system admin", Comment: "admin user", Admin: true, password: AdminPassword, times: now()}
	admin.ID = s.users.add(Admin, admin)
	s.addProject("library", admin, map[string]string{"public": "true"}, -1)
	s.AddScanner("Trivy")

	for _, routes := range []func(){
		s.projectRoutes, s.quotaRoutes, s.repositoryRoutes, s.scannerRoutes, s.userRoutes, s.groupRoutes,
		s.memberRoutes, s.robotRoutes, s.registryRoutes, s.replicationRoutes, s.labelRoutes, s.webhookRoutes,
		s.retentionRoutes, s.immutabilityRoutes, s.preheatRoutes, s.settingsRoutes, s.scheduleRoutes,
	} {
		routes()
	}
	s.route("GET /ping", func(*call) (any, error) { return "Pong", nil })
	s.mux.HandleFunc("POST "+LoginPath, s.logIn)
	s.mux.HandleFunc("/", s.noRoute)
	return s
}

// Requests counts the requests so far.
func (s *Server) Requests() int { return int(s.requests.Load()) }

// Writes counts the requests so far that were not GET, HEAD or a login, refused ones too.
func (s *Server) Writes() int { return int(s.writes.Load()) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.requests.Add(1)
	if !reads(r) && r.URL.Path != LoginPath {
		s.writes.Add(1)
	}
	if s.faults.throttle(w) {
		return
	}
	if err := checkCSRF(w, r); err != nil {
		writeError(w, err)
		return
	}
	if len(r.URL.Path) > 1 && strings.HasSuffix(r.URL.Path, "/") {
		r = r.Clone(r.Context())
		r.URL.Path, r.URL.RawPath = strings.TrimSuffix(r.URL.Path, "/"), strings.TrimSuffix(r.URL.RawPath, "/")
	}
	s.mux.ServeHTTP(w, r)
}

func reads(r *http.Request) bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }

func (s *Server) route(pattern string, h handler) {
	method, path, _ := strings.Cut(pattern, " ")
	s.mux.HandleFunc(method+" "+apiPath+path, func(w http.ResponseWriter, r *http.Request) {
		c := &call{Request: r, answer: w.Header(), status: http.StatusOK}
		body, err := s.serve(c, h)
		if err == nil {
			body, err = s.faults.afterCall(c, body)
		}
		if err != nil {
			writeError(w, err)
			return
		}
		write(w, c.status, body)
	})
}

// serve holds the lock while the answer is encoded, but never while it waits for the network.
func (s *Server) serve(c *call, h handler) ([]byte, error) {
	if err := c.readBody(); err != nil {
		return nil, err
	}
	s.faults.beforeWrite(c)
	lock := sync.Locker(&s.mu)
	if reads(c.Request) {
		lock = s.mu.RLocker()
	}
	lock.Lock()
	defer lock.Unlock()
	c.who = s.authenticate(c.Request)
	answer, err := h(c)
	if err != nil || answer == nil {
		return nil, err
	}
	return json.Marshal(answer)
}

func (s *Server) noRoute(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{"DELETE", "GET", "PATCH", "POST", "PUT"} {
		other := *r
		other.Method = method
		if _, pattern := s.mux.Handler(&other); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) > 0 {
		writeError(w, refuse(http.StatusMethodNotAllowed, "method %s is not allowed, but [%s] are", r.Method, strings.Join(allowed, ",")))
		return
	}
	writeError(w, notFound("path %s was not found", r.URL.Path))
}

func write(w http.ResponseWriter, status int, body []byte) {
	if body != nil {
		w.Header().Set("Content-Type", "application/json")
	}
	w.WriteHeader(status)
	_, _ = w.Write(body) // The client may have gone.
}

type refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	status  int
}

func (r *refusal) Error() string { return r.Message }

func writeError(w http.ResponseWriter, err error) {
	r, ok := errors.AsType[*refusal](err)
	if !ok {
		r = &refusal{Code: "UNKNOWN", Message: "internal server error", status: http.StatusInternalServerError}
	}
	body, _ := json.Marshal(map[string][]*refusal{"errors": {r}}) // Strings always encode.
	write(w, r.status, body)
}

func refuse(status int, format string, args ...any) error {
	code := strings.ToUpper(strings.ReplaceAll(http.StatusText(status), " ", "_"))
	return &refusal{Code: strings.TrimSuffix(code, "_FAILED"), Message: fmt.Sprintf(format, args...), status: status}
}

func invalid(format string, args ...any) error  { return refuse(http.StatusBadRequest, format, args...) }
func notFound(format string, args ...any) error { return refuse(http.StatusNotFound, format, args...) }
func conflict(format string, args ...any) error { return refuse(http.StatusConflict, format, args...) }

func unprocessable(format string, args ...any) error {
	return refuse(http.StatusUnprocessableEntity, "validation failure list:\n"+format, args...)
}

var (
	errInternal     = errors.New("internal")
	errUnauthorized = refuse(http.StatusUnauthorized, "unauthorized")
	errForbidden    = refuse(http.StatusForbidden, "forbidden")
)

const zeroTime = "0001-01-01T00:00:00.000Z"

type times struct {
	Created string `json:"creation_time"`
	Updated string `json:"update_time"`
}

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func now() times {
	t := stamp(time.Now())
	return times{t, t}
}

func (t times) touched() times { return times{t.Created, now().Updated} }
