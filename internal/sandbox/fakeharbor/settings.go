package fakeharbor

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// secretSettings can be written, but are never shown.
var secretSettings = []string{"ldap_search_password", "oidc_client_secret"}

func defaultSettings() map[string]any {
	settings := map[string]any{
		"auth_mode": "db_auth", "project_creation_restriction": "everyone", "robot_name_prefix": "robot$",
		"ldap_uid": "cn", "ldap_group_membership_attribute": "memberof", "oidc_extra_redirect_parms": "{}",
		"ldap_scope": int64(2), "ldap_group_search_scope": int64(2), "ldap_timeout": int64(5),
		"robot_token_duration": int64(30), "token_expiration": int64(30), "session_timeout": int64(60),
		"storage_per_project": int64(-1),
	}
	all := func(value any, keys string) {
		for key := range strings.FieldsSeq(keys) {
			settings[key] = value
		}
	}
	all(true, "http_authproxy_verify_cert ldap_verify_cert notification_enable oidc_verify_cert quota_per_project_enable")
	all(false, `http_authproxy_skip_search ldap_group_attach_parallel oidc_auto_onboard oidc_logout primary_auth_mode
		read_only scanner_skip_update_pulltime self_registration skip_audit_log_database uaa_verify_cert`)
	all("", `audit_log_forward_endpoint banner_message disabled_audit_log_event_types http_authproxy_admin_groups
		http_authproxy_admin_usernames http_authproxy_endpoint http_authproxy_server_certificate
		http_authproxy_tokenreview_endpoint ldap_base_dn ldap_filter ldap_group_admin_dn ldap_group_attribute_name
		ldap_group_base_dn ldap_group_search_filter ldap_search_dn ldap_search_password ldap_url oidc_admin_group
		oidc_client_id oidc_client_secret oidc_endpoint oidc_group_filter oidc_groups_claim oidc_name oidc_scope
		oidc_user_claim uaa_client_id uaa_client_secret uaa_endpoint`)
	return settings
}

// Setting returns one of the system's settings, even a secret one.
func (s *Server) Setting(key string) any {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.settings[key]
}

// SetSetting changes a setting behind the API's checks, as one can in Harbor's database.
func (s *Server) SetSetting(key string, value any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settings[key] = value
}

// DropSetting makes this a Harbor from before a setting existed. It then ignores the key.
func (s *Server) DropSetting(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.settings, key)
}

type allowlist struct {
	ID        int   `json:"id"`
	ProjectID int   `json:"project_id,omitempty"`
	Items     []cve `json:"items"`
	ExpiresAt int64 `json:"expires_at,omitempty"`
	times
}

type cve struct {
	ID string `json:"cve_id"`
}

func (l *allowlist) replace(with allowlist) {
	l.Items, l.ExpiresAt = append([]cve{}, with.Items...), with.ExpiresAt
}

func (s *Server) settingsRoutes() {
	s.route("GET /configurations", system("configuration", s.showSettings))
	s.route("PUT /configurations", system("configuration", s.updateSettings))
	s.route("GET /system/CVEAllowlist", loggedIn(func(*call) (any, error) { return s.allowlist, nil }))
	s.route("PUT /system/CVEAllowlist", system("configuration", func(c *call) (any, error) {
		var req allowlist
		if err := c.decode("allowlist", &req); err != nil {
			return nil, err
		}
		s.allowlist.replace(req)
		s.allowlist.times = now()
		return nil, nil
	}))
}

func (s *Server) hasUsers() bool { return len(s.users.rows) > 1 }

func (s *Server) showSettings(*call) (any, error) {
	view := map[string]map[string]any{"scan_all_policy": {}}
	for key, value := range s.settings {
		if !slices.Contains(secretSettings, key) {
			view[key] = map[string]any{"value": value, "editable": key != "auth_mode" || !s.hasUsers()}
		}
	}
	return view, nil
}

// updateSettings ignores unknown keys, and gives each other the type of its default.
func (s *Server) updateSettings(c *call) (any, error) {
	var req map[string]json.RawMessage
	if err := c.decode("configurations", &req); err != nil {
		return nil, err
	}
	next := maps.Clone(s.settings)
	for key, raw := range req {
		if current, ok := next[key]; ok {
			value := reflect.New(reflect.TypeOf(current))
			if err := json.Unmarshal(raw, value.Interface()); err != nil {
				return nil, unprocessable("parsing configurations body from \"\" failed, because %v", err)
			}
			next[key] = value.Elem().Interface()
			if next[key] == "" && slices.Contains([]string{"ldap_url", "ldap_base_dn", "ldap_uid"}, key) {
				return nil, invalid("the value of %s can not be empty", key)
			}
		}
	}
	switch {
	case !slices.Contains([]any{"db_auth", "ldap_auth", "oidc_auth", "uaa_auth", "http_auth"}, next["auth_mode"]):
		return nil, invalid("invalid auth_mode: %s", next["auth_mode"])
	case next["auth_mode"] != s.settings["auth_mode"] && s.hasUsers():
		return nil, invalid("the auth mode cannot be modified as new users have been inserted into database")
	case next["skip_audit_log_database"] == true && next["audit_log_forward_endpoint"] == "":
		return nil, invalid("audit log forward endpoint should be configured before enable skip audit log in database")
	}
	s.settings = next
	return nil, nil
}
