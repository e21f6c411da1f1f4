package infer

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// These are the ways in which providers spell on and off. Where a field allows several, the first is the strongest.
const (
	on  = "true enabled active on"
	off = "false disabled off"
)

// safeValues has the field patterns of protections and security checks, under the values that have them on.
var safeValues = map[string]string{
	on: `
		deletion_protection delete_protection termination_protection purge_protection change_protection mutation_protection
		scale_in_protection exfiltration_protection replay_protection protect_from_scale_in disable_api_termination disable_api_stop
		prevent_destroy transfer_lock locked legal_hold_status mfa_delete soft_delete
		verify_cert verify_certificate verify_ssl verify_tls ssl_verify tls_verify validate_certificate_chain validate_certificate_name
		certificate_name_check cert_issuer_dn certificate_issuer_dn log_file_validation content_trust content_trust_cosign trust_policy
		block_public_acls block_public_policy ignore_public_acls restrict_public_buckets block_public_access
		https_only https_traffic_only enforce_https require_https require_tls require_ssl ssl_enforcement transit_encryption
		storage_encrypted encryption_at_host host_encryption infrastructure_encryption key_rotation secure_boot vtpm
		require_authentication authorization_required api_key_required role_based_access_control azure_rbac private_cluster
		local_account_disabled local_authentication_disabled disable_password_authentication drop_invalid_header_fields`,
	off: `
		insecure insecure_ssl insecure_connections skip_verify skip_cert_verify skip_tls_verify skip_verification verification_skip
		skip_host_key_validation disable_ssl non_ssl_port ignore_client_certificate_expiry waf_fail_open
		public_network public_network_access publicly_accessible endpoint_public_access public_data_endpoint ssh_public_access
		allow_nested_items_to_be_public anonymous_pull anonymous_auth allow_unauthenticated_identities cross_tenant_replication
		default_outbound_access internet_ingestion internet_query
		local_auth local_authentication local_user password_auth shared_access_key access_keys_authentication publish_basic_authentication`,
	"required":                    "http_tokens",
	"require":                     "tls_policy",
	"immutable":                   "tag_mutability",
	"strictest":                   "desync_mitigation_mode",
	"deny":                        "default_action",
	"denyall":                     "network_access_policy",
	"verify-full":                 "ssl_mode",
	"locked":                      "immutability",
	"tls1_3 1.3 tls1_2 1.2 tls12": "min_tls_version minimum_tls_version minimal_tls_version tls_min_version",
}

var commonSafe = func() fieldTable[[]string] {
	table := map[string][]string{}
	for values, patterns := range safeValues {
		for pattern := range strings.FieldsSeq(patterns) {
			table[pattern] = strings.Fields(values)
		}
	}
	return newFieldTable(table)
}()

// findSafe finds the optional arguments that protect a resource, and the value that has each on.
func (c *catalog) findSafe(e *entry) {
	e.Safe = map[string]string{}
	for _, f := range e.fields() {
		if !f.settable || f.required || f.secret || slices.Contains(e.OnDelete, f.path) {
			continue
		}
		value, stated := c.safe.lookup(e.short, f.path)
		if !stated {
			value = safeValue(e, f)
		}
		if value != "" {
			e.Safe[f.path] = value
		}
	}
}

func safeValue(e *entry, f field) string {
	candidates, ok := commonSafe.lookup(e.short, strings.TrimSuffix(f.path, "_enabled"))
	if !ok {
		return ""
	}
	// Of an old and a new name for one setting, the one that the spec leaves out must follow the other.
	if f.computed && slices.ContainsFunc(e.facts.Conflicts, func(pair []string) bool { return slices.Contains(pair, f.path) }) {
		return ""
	}
	var allowed []string
	switch f.typ {
	case cty.Bool:
		allowed = []string{"true", "false"}
	case cty.String:
		allowed = e.facts.Allowed[f.path].Values
	}
	for _, candidate := range candidates {
		if i := slices.IndexFunc(allowed, func(value string) bool { return strings.EqualFold(value, candidate) }); i >= 0 {
			return allowed[i]
		}
	}
	return ""
}
