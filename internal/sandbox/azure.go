package sandbox

import (
	"io"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/internal/sandbox/fakeazure"
)

// ServeAzure serves a fake Resource Manager over TLS. Its DirectURL is plain
// HTTP and needs no token.
func (s *Sandbox) ServeAzure(fake *fakeazure.Server) *Cloud {
	c := s.serveCloud("azure", fake, protocol{
		tls:       true,
		direct:    fake.Portal(),
		throttled: http.HandlerFunc(fakeazure.Throttled),
		absent:    http.HandlerFunc(fakeazure.NotFound),
		classify:  func(_ *http.Request, call *Call) { call.Write = fakeazure.IsWrite(call.Method, call.Path) },
	})
	c.Account = fakeazure.SubscriptionID
	c.Credentials = fakeazure.Credentials()
	address := strings.TrimPrefix(c.URL, "https://")
	c.Settings = map[string]any{"metadataHost": address, "skipStorageDataPlane": true}
	c.Plugin = "azurerm"
	c.PluginEnv = []string{"SSL_CERT_FILE=" + s.Cert.File, "GO_AZURE_SDK_SKIP_POLLING_DELAY=true", "HTTPS_PROXY=" + c.serve(tunnel(address), false)}
	return c
}

// tunnel is a proxy that leads the hosts of vaults and storage accounts, which
// do not resolve, to the fake at address. It refuses every other host.
func tunnel(address string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		served := slices.ContainsFunc(fakeazure.Hosts(), func(host string) bool { return strings.HasSuffix(r.Host, host[1:]+":443") })
		if r.Method != http.MethodConnect || !served {
			http.Error(w, "the sandbox does not serve "+r.Host, http.StatusForbidden)
			return
		}
		fake, err := new(net.Dialer).DialContext(r.Context(), "tcp", address)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer fake.Close()
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n") // A lost client ends the copying too.
		go func() {
			_, _ = io.Copy(client, fake)
			_ = client.Close()
		}()
		_, _ = io.Copy(fake, client)
	}
}
