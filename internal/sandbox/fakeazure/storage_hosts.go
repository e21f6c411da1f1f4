package fakeazure

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// StorageDomain ends the hosts of each storage account.
const StorageDomain = "core." + domain

// Hosts returns wildcards for the hosts that the Server serves beside Resource Manager's.
func Hosts() []string {
	return []string{"*." + VaultDomain, "*.blob." + StorageDomain, "*.file." + StorageDomain, "*.queue." + StorageDomain}
}

// serveStorage serves only the settings of an account's services, which stay at
// their defaults. It checks the shared key, so a client that holds a rotated key is refused.
func (s *Server) serveStorage(w http.ResponseWriter, r *http.Request) {
	name, _, _ := strings.Cut(r.Host, ".")
	s.mu.Lock()
	accounts := s.store.where(func(o object) bool { return o.id().hasType(accountType) && o.id().name() == name })
	s.mu.Unlock()

	status, body := http.StatusOK, "<StorageServiceProperties></StorageServiceProperties>"
	fail := func(code int, name, message string) {
		status, body = code, fmt.Sprintf("<Error><Code>%s</Code><Message>%s</Message></Error>", name, message)
	}
	switch {
	case len(accounts) == 0:
		fail(http.StatusNotFound, "ResourceNotFound", "The specified resource does not exist.")
	case !slices.ContainsFunc(accounts[0].list("keys"), func(key object) bool { return signedWith(r, name, key.text("value")) }):
		fail(http.StatusForbidden, "AuthenticationFailed", "Server failed to authenticate the request. Make sure the value of Authorization header is formed correctly including the signature.")
	case r.Method != http.MethodGet || r.URL.Query().Get("restype") != "service":
		fail(http.StatusBadRequest, "UnsupportedHttpVerb", "The sandbox only reads the properties of a storage service.")
	}
	w.Header().Set("Content-Type", "application/xml")
	w.WriteHeader(status)
	fmt.Fprint(w, xml.Header+body)
}

// signedWith checks a request's Shared Key signature.
func signedWith(r *http.Request, account, key string) bool {
	lines := []string{r.Method}
	for _, name := range []string{
		"Content-Encoding", "Content-Language", "Content-Length", "Content-MD5", "Content-Type", "Date",
		"If-Modified-Since", "If-Match", "If-None-Match", "If-Unmodified-Since", "Range",
	} {
		if name == "Content-Length" && r.ContentLength == 0 {
			lines = append(lines, "")
		} else {
			lines = append(lines, r.Header.Get(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Header)) {
		if strings.HasPrefix(name, "X-Ms-") {
			lines = append(lines, strings.ToLower(name)+":"+r.Header.Get(name))
		}
	}
	lines = append(lines, "/"+account+r.URL.EscapedPath())
	query := r.URL.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		lines = append(lines, name+":"+query.Get(name))
	}
	secret, _ := base64.StdEncoding.DecodeString(key) // newKey made it.
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(strings.Join(lines, "\n")))
	return r.Header.Get("Authorization") == "SharedKey "+account+":"+base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
