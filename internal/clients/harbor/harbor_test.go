package harbor

import (
	"context"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/terrakind/terrakind/apis/harbor/v1beta1"
	"github.com/terrakind/terrakind/engine"
	"github.com/terrakind/terrakind/engine/kind"
	provider "github.com/terrakind/terrakind/internal/harbor"
)

const clean = `{
	"url": "https://harbor.example.com",
	"username": "admin",
	"password": "0123"
}
`

var errMissing = errors.New("missing")

// secret is an engine.Access with one Secret.
type secret map[string]string

func (s secret) Secret(_ context.Context, ref kind.CredentialsRef) ([]byte, error) {
	if value, ok := s[ref.Key]; ok {
		return []byte(value), nil
	}
	return nil, errMissing
}

func (secret) Describe(ref kind.CredentialsRef) string { return "key " + ref.Key + " of the Secret" }
func (secret) PodIdentity(string) error                { return errors.New("never") }
func (secret) Region() string                          { return "" }
func (secret) Resource() string                        { return "" }
func (secret) Gives(string) bool                       { return false }
func (secret) Named() bool                             { return false }

func configure(t *testing.T, spec v1beta1.ProviderConfigSpec, s secret) (engine.Settings, error) {
	spec.Credentials.SecretRef.Key = "login"
	return Configure(t.Context(), &spec, s)
}

func TestCredentialsAsTheyAreSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	want := engine.Settings{
		Config: map[string]any{
			"url": "https://harbor.example.com", "username": "admin", "password": "0123",
			"insecure": false, "bearer_token": "", "session_id": "", "robot_prefix": "",
		},
		Account: "https://harbor.example.com", Origin: "key login of the Secret", Secrets: []string{"0123"},
	}
	for name, text := range map[string]string{
		"clean":           clean,
		"CRLF and a mark": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":          utf16,
		"one line":        `{"url":"https:\/\/harbor.example.com\/","username":"admin","password":"0123","insecure":false}`,
		"tabs around":     "\t" + clean + "\t\n",
		"other case":      `{"URL": "HTTPS://harbor.example.com/api/v2.0", "userName": "admin ", "Password": "0123\n", "note": "x"}`,
		"YAML":            "# ours\nurl: harbor.example.com\nusername: admin\npassword: '0123'\n",
	} {
		got, err := configure(t, v1beta1.ProviderConfigSpec{}, secret{"login": text})
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestBadCredentials(t *testing.T) {
	for text, want := range map[string]string{
		``:                                  "no username",
		`hunter2`:                           "not a JSON or YAML object",
		"{\n\"password\": \"hunter2\",,\n}": "see line 2",
		`{"password": {"a": "hunter2"}}`:    "password is not a string",
		"username: a\npassword: 0123":       "put it in quotes",
		`{"username": "a"}`:                 "no password",
		`{"username": "a", "password": "hunter2"}`:            "no url",
		`{"Bearer_Token": "hunter2", "url": "ftp://a"}`:       "url must look like",
		`{"bearer_token": "t", "url": "https://a:hunter2@b"}`: "no user",
		`{"bearer_token": "t", "insecure": "hunter2"}`:        "true or false",
		`{"bearer token": "hunter2"}`:                         "or bearer_token",
		strings.Repeat("[", maxCredentialsBytes):              "not a JSON",
		strings.Repeat("hunter2", maxCredentialsBytes):        "larger than 64 KiB",
	} {
		_, err := configure(t, v1beta1.ProviderConfigSpec{}, secret{"login": text})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "key login") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.60s: got %v, want the key and %q, and no password", text, err, want)
		}
	}
	if _, err := configure(t, v1beta1.ProviderConfigSpec{}, nil); !errors.Is(err, errMissing) {
		t.Errorf("a missing Secret gives %v, which the engine cannot await", err)
	}
}

func TestCABundle(t *testing.T) {
	server := httptest.NewTLSServer(nil)
	server.Close()
	ca := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	spec := v1beta1.ProviderConfigSpec{URL: "http://other:8080", CABundle: strings.TrimSpace(ca), CABundleSecretRef: &kind.CredentialsRef{Key: "ca"}}

	got, err := configure(t, spec, secret{"login": clean, "ca": "\ufeff" + ca})
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]any{provider.CABundleHeader: base64.StdEncoding.EncodeToString([]byte(ca + ca + "\n"))}
	if diff := cmp.Diff(want, got.Config["headers"]); diff != "" || got.Config["url"] != spec.URL {
		t.Errorf("url %v\n%s", got.Config["url"], diff)
	}
	if _, err := configure(t, spec, secret{"login": clean, "ca": "junk"}); err == nil || !strings.Contains(err.Error(), "key ca of the Secret holds no PEM") {
		t.Errorf("got %v", err)
	}
}
