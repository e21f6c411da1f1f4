package azure

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/terrakind/terrakind/apis/azure/v1beta1"
)

// defaultTokenFile is where AKS mounts a workload identity's token.
const defaultTokenFile = "/var/run/secrets/azure/tokens/azure-identity-token" //nolint:gosec // A path, not a token.

// workloadIdentity has the plugin ask us for the token each time it signs in.
// Given the token or its file, azurerm reads it once, and a create that
// outlasts the token fails although the kubelet has long since renewed it.
func workloadIdentity(spec *v1beta1.ProviderConfigSpec) (signIn, error) {
	path := cmp.Or(spec.OIDCTokenFilePath, os.Getenv("AZURE_FEDERATED_TOKEN_FILE"), defaultTokenFile)
	token, err := readToken(path)
	if err != nil {
		return signIn{}, err
	}
	url, password, err := tokenFiles.offer(path)
	if err != nil {
		return signIn{}, fmt.Errorf("cannot offer the workload identity's token to the plugin: %w", err)
	}
	return signIn{
		tenant:   os.Getenv("AZURE_TENANT_ID"),
		client:   os.Getenv("AZURE_CLIENT_ID"),
		secrets:  map[string]string{"oidc_request_token": password},
		settings: map[string]any{"use_oidc": true, "oidc_request_url": url},
		origin:   "the workload identity in " + path,
		token:    token,
	}, nil
}

func readToken(path string) (string, error) {
	data, err := os.ReadFile(path) //nolint:gosec // The caller has checked that this config may read the pod's files.
	if err != nil {
		return "", fmt.Errorf("read the workload identity's token (is the pod labelled azure.workload.identity/use?): %w", err)
	}
	token := strings.TrimSpace(string(data))
	if token == "" {
		return "", fmt.Errorf("the workload identity's token file %s is empty", path)
	}
	return token, nil
}

// A tokenServer serves token files on loopback as GitHub Actions serves its ID
// tokens, which azurerm asks for anew whenever an access token runs out. Each
// file has a random password of its own, and a request cannot name a file.
type tokenServer struct {
	mu  sync.Mutex
	url string
	// passwords is keyed by path, and paths by password.
	passwords, paths map[string]string
}

var tokenFiles = tokenServer{passwords: map[string]string{}, paths: map[string]string{}}

// offer returns where the file is served, the same for as long as the process runs.
func (s *tokenServer) offer(path string) (url, password string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.url == "" {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", "", err
		}
		server := &http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
		go server.Serve(listener) //nolint:errcheck // It serves until the process ends.
		s.url = "http://" + listener.Addr().String()
	}
	if s.passwords[path] == "" {
		password := rand.Text()
		s.passwords[path], s.paths[password] = password, path
	}
	return s.url, s.passwords[path], nil
}

func (s *tokenServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	path, known := s.paths[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	s.mu.Unlock()
	if !known {
		http.Error(w, "the request token is not known", http.StatusUnauthorized)
		return
	}
	token, err := readToken(path)
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]string{"value": token}) // It fails only if the plugin has left.
}
