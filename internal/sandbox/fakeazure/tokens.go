package fakeazure

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The subscription, and the identities that may use it.
const (
	SubscriptionID = "00000000-0000-0000-0000-000000000001"
	TenantID       = "11111111-1111-1111-1111-111111111111"

	// ClientID is a service principal. It signs in with ClientSecret or a ServiceAccountToken.
	ClientID     = "22222222-2222-2222-2222-222222222222"
	ClientSecret = "sandbox~client.secret" //nolint:gosec // It opens only this fake.

	// The node's two managed identities.
	SystemAssignedClientID = "33333333-3333-3333-3333-333333333333"
	UserAssignedClientID   = "44444444-4444-4444-4444-444444444444"
)

// ManagedIdentityPath is where the Server acts as a node's instance metadata service.
const ManagedIdentityPath = "/metadata/identity/oauth2/token"

const (
	tokenPath        = "/oauth2/v2.0/token" //nolint:gosec // A path, not a token.
	tokenLifetime    = time.Hour
	exchangeAudience = "api://AzureADTokenExchange"
)

// Credentials returns the service principal as "az ad sp create-for-rbac --sdk-auth" prints it.
func Credentials() string {
	return fmt.Sprintf("{\n  \"clientId\": %q,\n  \"clientSecret\": %q,\n  \"subscriptionId\": %q,\n  \"tenantId\": %q\n}\n",
		ClientID, ClientSecret, SubscriptionID, TenantID)
}

// A SignIn is one access token that was issued.
type SignIn struct {
	ClientID string
	// Proof is the secret or the assertion that was shown. A managed identity shows none.
	Proof string
}

// SignIns returns the sign-ins so far, oldest first.
func (s *Server) SignIns() []SignIn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.signIns)
}

// ServiceAccountToken returns a new token from a cluster that ClientID is federated with.
func (s *Server) ServiceAccountToken() string {
	return s.sign(claims{Audience: exchangeAudience})
}

func oauthError(status int, code, format string, args ...any) error {
	return &refusal{status: status, code: code, message: fmt.Sprintf(format, args...), oauth: true}
}

// clientToken is Microsoft Entra's client credentials grant.
func (s *Server) clientToken(r *http.Request) (reply, error) {
	tenant := strings.Trim(strings.TrimSuffix(path.Clean(r.URL.Path), tokenPath), "/")
	client, secret, assertion := r.PostFormValue("client_id"), r.PostFormValue("client_secret"), r.PostFormValue("client_assertion")
	switch {
	case tenant != TenantID:
		return reply{}, oauthError(http.StatusBadRequest, "invalid_request", "AADSTS90002: Tenant '%s' not found.", tenant)
	case r.PostFormValue("grant_type") != "client_credentials":
		return reply{}, oauthError(http.StatusBadRequest, "unsupported_grant_type", "AADSTS70003: The app requested an unsupported grant type.")
	case client != ClientID:
		return reply{}, oauthError(http.StatusBadRequest, "unauthorized_client", "AADSTS700016: Application with identifier '%s' was not found in the directory.", client)
	case s.expired(assertion):
		return reply{}, oauthError(http.StatusUnauthorized, "invalid_client", "AADSTS700024: Client assertion is not within its valid time range.")
	case assertion != "" && !s.verify(assertion, exchangeAudience):
		return reply{}, oauthError(http.StatusUnauthorized, "invalid_client", "AADSTS70021: No matching federated identity record found for presented assertion.")
	case assertion == "" && secret != ClientSecret:
		return reply{}, oauthError(http.StatusUnauthorized, "invalid_client", "AADSTS7000215: Invalid client secret provided for app '%s'.", client)
	}
	token := s.issue(SignIn{ClientID: client, Proof: secret + assertion}, strings.TrimSuffix(r.PostFormValue("scope"), ".default"))
	return ok(object{"token_type": "Bearer", "expires_in": s.statedLifetime().Seconds(), "access_token": token}), nil
}

func (s *Server) managedIdentityToken(r *http.Request) (reply, error) {
	client := r.URL.Query().Get("client_id")
	switch {
	case r.Header.Get("Metadata") != "true":
		return reply{}, oauthError(http.StatusBadRequest, "invalid_request", "Required metadata header not specified")
	case client == "":
		client = SystemAssignedClientID
	case client != UserAssignedClientID && client != SystemAssignedClientID:
		return reply{}, oauthError(http.StatusBadRequest, "invalid_request", "Identity not found")
	}
	token := s.issue(SignIn{ClientID: client}, r.URL.Query().Get("resource"))
	// Unlike Entra, this service writes its numbers as strings.
	return ok(object{"token_type": "Bearer", "expires_in": strconv.Itoa(int(tokenLifetime.Seconds())), "access_token": token}), nil
}

func (s *Server) issue(in SignIn, audience string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.signIns = append(s.signIns, in)
	return s.sign(claims{Audience: strings.TrimRight(audience, "/"), Tenant: TenantID, Client: in.ClientID, Object: guid(in.ClientID)})
}

func (s *Server) authenticate(r *http.Request) error {
	token, found := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !found {
		return refuse(http.StatusUnauthorized, "AuthenticationFailed", "Authentication failed. The 'Authorization' header is missing.")
	}
	audience := baseURL(r)
	if _, found := vaultName(r); found {
		audience = "https://" + VaultDomain
	}
	if !s.verify(token, audience) {
		return refuse(http.StatusUnauthorized, "InvalidAuthenticationToken", "The access token is invalid, has expired, or is for another audience.")
	}
	return nil
}

type claims struct {
	ID       string `json:"jti"`
	Audience string `json:"aud"`
	Expiry   int64  `json:"exp"`
	Tenant   string `json:"tid,omitempty"`
	Client   string `json:"appid,omitempty"`
	Object   string `json:"oid,omitempty"`
}

// sign returns a JSON Web Token, because the provider reads its own identity from the claims.
func (s *Server) sign(c claims) string {
	c.ID, c.Expiry = rand.Text(), time.Now().Add(tokenLifetime).Unix()
	payload, _ := json.Marshal(c) // Strings and numbers always marshal.
	encode := base64.RawURLEncoding.EncodeToString
	content := encode([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encode(payload)
	return content + "." + s.signature(content)
}

func (s *Server) signature(content string) string {
	mac := hmac.New(sha256.New, s.signingKey)
	mac.Write([]byte(content))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func (s *Server) verify(token, audience string) bool {
	parts := strings.Split(token, ".")
	if len(parts) != 3 || parts[2] != s.signature(parts[0]+"."+parts[1]) {
		return false
	}
	var c claims
	payload, err := base64.RawURLEncoding.DecodeString(parts[1])
	return err == nil && json.Unmarshal(payload, &c) == nil && c.Audience == audience && time.Now().Unix() < c.Expiry
}
