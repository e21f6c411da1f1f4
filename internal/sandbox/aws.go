package sandbox

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path"
	"regexp"
	"strings"
)

// Moto is a running AWS emulator, which keeps accounts apart.
type Moto struct {
	sandbox *Sandbox
	url     *url.URL
}

// StartMoto starts moto.
func (s *Sandbox) StartMoto(ctx context.Context) (*Moto, error) {
	address, err := FreeAddress()
	if err != nil {
		return nil, err
	}
	host, port, _ := net.SplitHostPort(address)
	cmd := exec.Command(s.Tool("python"), path.Join(s.Root, "internal/sandbox/run_moto.py"), "--host", host, "--port", port)
	cmd.Env = []string{"HOME=" + s.Dir, "TMPDIR=" + path.Join(s.Dir, "tmp"), "MOTO_IAM_LOAD_MANAGED_POLICIES=true"}
	process, err := s.Start("moto", cmd)
	if err != nil {
		return nil, err
	}
	m := &Moto{sandbox: s, url: &url.URL{Scheme: "http", Host: address}}
	return m, process.Await(ctx, Answers(s.Cert.Client(), m.url.String()+"/moto-api/"))
}

// Account serves one account, whatever credentials a call is signed with.
func (m *Moto) Account(id string) *Cloud {
	c := m.sandbox.serveCloud("aws", m.proxy(id), protocol{
		classify:  classifyAWS,
		throttled: http.HandlerFunc(throttledAWS),
		absent:    absentAWS(m.proxy(emptyAccount)),
	})
	c.Account = id
	c.Credentials = "[default]\naws_access_key_id = sandbox\naws_secret_access_key = sandbox-secret-key\n"
	c.Settings = map[string]any{"s3_use_path_style": true}
	c.Plugin = "aws"
	// S3 Control puts the account before the host name, which only a proxy can serve.
	c.PluginEnv = []string{"AWS_ENDPOINT_URL=" + c.URL, "HTTP_PROXY=" + c.URL}
	return c
}

// emptyAccount is never written to.
const emptyAccount = "999999999999"

func (m *Moto) proxy(id string) http.Handler {
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(m.url)
			r.Out.Host = r.In.Host
			r.Out.Header.Set("X-Moto-Account-Id", id)
		},
		// moto answers 500 to what it does not implement, and the SDK would retry that for many minutes.
		ModifyResponse: func(r *http.Response) error {
			if r.StatusCode == http.StatusInternalServerError {
				r.StatusCode = http.StatusNotImplemented
			}
			return nil
		},
		Transport: m.sandbox.Cert.Client().Transport,
		ErrorLog:  log.New(io.Discard, "", 0),
	}
}

var awsRead = regexp.MustCompile(`^(Describe|Get|List|BatchGet|Search|AssumeRole)`)

// classifyAWS finds the action of the JSON, CBOR and query protocols, which POST even their reads.
func classifyAWS(r *http.Request, call *Call) {
	var action string
	switch target := r.Header.Get("X-Amz-Target"); {
	case target != "":
		action = target[strings.LastIndex(target, ".")+1:]
	case r.Header.Get("Smithy-Protocol") != "":
		action = path.Base(r.URL.Path)
	case isForm(r):
		form, _ := url.ParseQuery(string(call.Body)) // A bad form has no action.
		action = form.Get("Action")
	}
	if action != "" {
		call.Action, call.Write = action, !awsRead.MatchString(action)
	}
}
