package connect

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
)

const requestTime = time.Minute

// pluginsClient has the proxy and the certificate authorities that a plugin with that environment has.
func pluginsClient(env []string) *http.Client {
	variables := map[string]string{}
	for _, variable := range env {
		name, text, _ := strings.Cut(variable, "=")
		variables[name] = text
	}
	either := func(name string) string { return cmp.Or(variables[name], variables[strings.ToLower(name)]) }
	proxy := (&httpproxy.Config{HTTPProxy: either("HTTP_PROXY"), HTTPSProxy: either("HTTPS_PROXY"), NoProxy: either("NO_PROXY")}).ProxyFunc()
	transport := &http.Transport{Proxy: func(r *http.Request) (*url.URL, error) { return proxy(r.URL) }, IdleConnTimeout: requestTime}
	// With no such file the system's authorities count, as they do for the plugin.
	if pem, err := os.ReadFile(variables["SSL_CERT_FILE"]); err == nil {
		if roots, err := x509.SystemCertPool(); err == nil && roots.AppendCertsFromPEM(pem) {
			transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
		}
	}
	return &http.Client{Transport: transport, Timeout: requestTime}
}
