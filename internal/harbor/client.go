package harbor

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	apiPath        = "/api/v2.0"
	maxAnswerBytes = 16 << 20
	requestTimeout = 2 * time.Minute // Harbor contacts a registry before it answers.
)

// A client is one configured provider's way to Harbor.
type client struct {
	http        *http.Client
	base        string
	header      http.Header
	robotPrefix string
	// login is empty if header has a token or a cookie instead.
	login    basicLogin
	sessions sessions
}

type basicLogin struct{ username, password string }

// ParseURL returns the address of Harbor without the API's path. An address
// with no scheme means https.
func ParseURL(address string) (string, error) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || (u.Scheme != "https" && u.Scheme != "http") || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		// The address is left out, because it may hold a password.
		return "", errors.New("url must look like https://harbor.example.com, with no user or query in it")
	}
	return strings.TrimSuffix(strings.TrimRight(u.String(), "/"), apiPath), nil
}

func newHTTPClient(caBundle []byte, insecure bool) (*http.Client, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: insecure} //nolint:gosec // Only on request.
	if len(caBundle) > 0 {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(caBundle) {
			return nil, errors.New("the CA bundle holds no PEM certificate")
		}
	}
	return &http.Client{
		Timeout: requestTimeout,
		Transport: &http.Transport{
			TLSClientConfig:     config,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 100,
			IdleConnTimeout:     time.Minute,
		},
		// A followed redirect turns a write into a GET that seems to succeed.
		CheckRedirect: func(*http.Request, []*http.Request) error {
			return errors.New("the server redirects here; set url to Harbor's final address")
		},
	}, nil
}

// api makes calls on behalf of one operation.
type api struct {
	ctx context.Context
	*client
	// as starts as the client's login. An operation that changes its own password goes on with the new one.
	as *basicLogin
}

func (c *client) api(ctx context.Context) api { return api{ctx, c, new(c.login)} }

// checkLogin is needed because Harbor serves a wrong password as an anonymous
// user, to whom lists look short instead of forbidden.
func (a api) checkLogin() error {
	// A session outlives its password, and the list of projects is asked for with the password.
	_, err := a.callIn(a.sessionUnlessPassword(), http.MethodGet, "/users/current", nil)
	if isRobot(err) {
		return nil
	}
	return err
}

// isRobot reports whether /users/current was refused to a login that works, but is no user's.
func isRobot(err error) bool {
	return refused(err, http.StatusPreconditionFailed) || refused(err, http.StatusForbidden)
}

// currentUser returns the number of the login's user, or 0 for a robot.
func (a api) currentUser() (int, error) {
	var u user
	err := a.get("/users/current", &u)
	if isRobot(err) {
		return 0, nil
	}
	return u.ID, err
}

func (a api) get(path string, answer any) error {
	_, err := a.do(http.MethodGet, path, nil, answer)
	return err
}

func (a api) put(path string, body any) error {
	_, err := a.do(http.MethodPut, path, body, nil)
	return err
}

func (a api) remove(path string) error {
	_, err := a.do(http.MethodDelete, path, nil, nil)
	return err
}

// do makes one call. An empty answer leaves into as it is.
func (a api) do(method, path string, body, into any) (http.Header, error) {
	answer, err := a.call(method, path, body)
	if err != nil {
		return nil, err
	}
	return answer.header, answer.decode(into)
}

// callIn uses the credentials if s is nil.
func (a api) callIn(s *session, method, path string, body any) (_ answer, err error) {
	var data []byte
	if body != nil {
		if data, err = json.Marshal(body); err != nil {
			return answer{}, err
		}
	}
	req, err := a.newRequest(method, apiPath+path, data)
	switch {
	case err != nil:
		return answer{}, err
	case s != nil:
		s.sign(req)
	case a.as.username != "" && req.Header.Get("Authorization") == "":
		req.SetBasicAuth(a.as.username, a.as.password)
	}
	return a.send(req, path)
}

// An answer is what Harbor sent back for a call.
type answer struct {
	call   string
	header http.Header
	body   []byte
}

// send returns a refusal for an error status.
func (c *client) send(req *http.Request, path string) (answer, error) {
	resp, err := c.http.Do(req)
	if err != nil {
		return answer{}, err
	}
	defer resp.Body.Close()
	a := answer{call: fmt.Sprintf("%s %q", req.Method, path), header: resp.Header}
	if a.body, err = io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxAnswerBytes)); err != nil {
		return a, fmt.Errorf("%s: reading an answer of up to %d MiB: %w", a.call, maxAnswerBytes>>20, err)
	}
	if resp.StatusCode >= http.StatusMultipleChoices {
		return a, newRefusal(a.call, resp.StatusCode, a.body)
	}
	return a, nil
}

func (a answer) decode(into any) error {
	if into == nil || len(bytes.TrimSpace(a.body)) == 0 {
		return nil
	}
	if err := json.Unmarshal(a.body, into); err != nil {
		return fmt.Errorf("%s: the answer is not Harbor's; check url: %w", a.call, err)
	}
	return nil
}

func (a api) newRequest(method, path string, body []byte) (*http.Request, error) {
	req, err := http.NewRequestWithContext(a.ctx, method, a.base+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = a.header.Clone()
	if host := req.Header.Get("Host"); host != "" {
		req.Host = host
	}
	return req, nil
}
