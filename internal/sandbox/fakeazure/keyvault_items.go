package fakeazure

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"
)

// VaultDomain ends the host at which each vault serves its secrets and keys.
const VaultDomain = "vault." + domain

// vaultName returns the vault that a request is for, if it is not for Resource Manager.
func vaultName(r *http.Request) (string, bool) { return strings.CutSuffix(r.Host, "."+VaultDomain) }

// handleItem serves /secrets/NAME and /keys/NAME, and under "deleted" their purge and recovery.
// An item is stored below its vault, and only in its latest version.
func (s *store) handleItem(vault string, r request) (reply, error) {
	vaults := s.where(func(o object) bool { return o.id().hasType(vaultType) && strings.EqualFold(o.id().name(), vault) })
	segments := r.id.segments()
	if len(vaults) == 0 {
		return reply{}, refuse(http.StatusNotFound, "VaultNotFound", "The vault '%s' was not found.", vault)
	}
	collection, isDeleted := strings.CutPrefix(segments[0], "deleted")
	if len(segments) < 2 || !slices.Contains([]string{"secrets", "keys"}, collection) {
		return reply{}, refuse(http.StatusNotFound, "NotFound", "The sandbox's vaults serve only secrets and keys.")
	}
	id, deleted := vaults[0].id().join(segments[0], segments[1]), vaults[0].id().join("deleted"+collection, segments[1])
	item := s.find(id).child("item").clone()

	switch {
	case !isDeleted && (r.method == http.MethodPut && len(segments) == 2 || r.method == http.MethodPost && r.id.name() == "create"):
		if noun := strings.TrimSuffix(collection, "s"); s.find(deleted) != nil {
			return reply{}, refuse(http.StatusConflict, "Conflict", "%[1]s %[2]s is currently in a deleted but recoverable state, and its name cannot be reused; in this state, the %[3]s can only be recovered or purged.",
				strings.ToUpper(noun[:1])+noun[1:], id.name(), noun)
		}
		var err error
		if item, err = newItem(s.baseURL, collection, id.name(), r.body); err != nil {
			return reply{}, err
		}
	case item == nil || r.id.name() == "rotationpolicy":
		return reply{}, refuse(http.StatusNotFound, "NotFound", "%s was not found in this key vault.", r.id)
	case r.method == http.MethodPatch:
		item.merge(r.body)
	case r.method == http.MethodPost && isDeleted && r.id.name() == "recover":
		s.erase(id)
		id = vaults[0].id().join(collection, segments[1])
	case r.method == http.MethodDelete && isDeleted && vaults[0].is("properties.enablePurgeProtection"):
		return reply{}, refuse(http.StatusForbidden, "Forbidden", "Operation \"purge\" is not allowed because purge protection is enabled for this vault.")
	case r.method == http.MethodDelete && isDeleted:
		s.erase(id)
		return reply{status: http.StatusNoContent}, nil
	case r.method == http.MethodDelete:
		s.erase(id)
		id = deleted
	case r.method != http.MethodGet:
		return reply{}, unsupported(r)
	}
	s.save(object{"id": string(id), "item": item})
	return ok(item), nil
}

func newItem(vaultURL, collection, name string, body object) (object, error) {
	version := hex.EncodeToString([]byte(rand.Text()))[:32]
	url := strings.Join([]string{vaultURL, collection, name, version}, "/")
	body.fill(object{"attributes.enabled": true})
	if collection == "secrets" {
		body["id"] = url
		return body, nil
	}
	size := body.number("key_size")
	if body.text("kty") != "RSA" || !slices.Contains([]int{2048, 3072, 4096}, size) {
		return nil, badRequest("BadParameter", "The sandbox makes only RSA keys of 2048, 3072 or 4096 bits.")
	}
	key, err := rsa.GenerateKey(rand.Reader, size)
	if err != nil {
		return nil, err
	}
	return object{"attributes": body["attributes"], "tags": body["tags"], "key": object{
		"kid": url, "kty": "RSA", "key_ops": body["key_ops"], "e": "AQAB", "n": base64.RawURLEncoding.EncodeToString(key.N.Bytes()),
	}}, nil
}
