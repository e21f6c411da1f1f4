package inference

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/config/azure"
	"github.com/terrakind/terrakind/generator/infer"
	"github.com/terrakind/terrakind/generator/snapshot"
	"github.com/terrakind/terrakind/test/harness"
)

// A field is an attribute of a resource or data source, with what is inferred about its owner.
type field struct {
	owner, path, name string
	typ               cty.Type
	settable          bool
	*infer.Resource
}

// A survey has every resource and data source of both clouds, and their attributes that the schema does not mark sensitive.
type survey struct {
	inferred map[string]*infer.Resource
	fields   []field
}

var surveyOnce = sync.OnceValues(func() (*survey, error) {
	all := &survey{inferred: map[string]*infer.Resource{}}
	for _, p := range []config.Provider{aws.Provider(), azure.Provider()} {
		s, err := snapshot.Read(p.Snapshot, p.Source)
		if err != nil {
			return nil, err
		}
		inferred, complete, err := infer.OnDemand(p, s.Schema, s.Facts, slices.Clip)
		if err != nil {
			return nil, err
		}
		for name, r := range inferred {
			complete(name)
			schema := s.Schema.ResourceSchemas[name]
			if source, ok := strings.CutPrefix(name, infer.DataPrefix); ok {
				schema = s.Schema.DataSourceSchemas[source]
			}
			all.inferred[name] = r
			all.addBlock(field{owner: name, Resource: r}, schema.Block)
		}
	}
	return all, nil
})

func (s *survey) addBlock(in field, block *tfjson.SchemaBlock) {
	for name, a := range block.Attributes {
		if !a.Sensitive && !a.WriteOnly {
			in.settable = a.Required || a.Optional
			s.add(in.child(name), a.AttributeType)
		}
	}
	for name, b := range block.NestedBlocks {
		s.addBlock(in.child(name), b.Block)
	}
}

func (s *survey) add(f field, typ cty.Type) {
	for typ.IsCollectionType() {
		typ = typ.ElementType()
	}
	f.typ = typ
	s.fields = append(s.fields, f)
	if typ.IsObjectType() {
		for name, member := range typ.AttributeTypes() {
			s.add(f.child(name), member)
		}
	}
}

func (f field) child(name string) field {
	f.path, f.name = strings.TrimPrefix(f.path+"."+name, "."), name
	return f
}

func surveyed(t *testing.T) *survey {
	t.Helper()
	s, err := surveyOnce()
	harness.Check(t, err)
	return s
}

// audit finds the fields that look suspect and that no rule covers. Their names must be exactly
// the reviewed ones, so a new version of a provider fails here until someone has read its new names.
func audit(t *testing.T, suspect func(field) bool, reviewed string) {
	t.Helper()
	example := map[string]string{}
	var names []string
	for _, f := range surveyed(t).fields {
		if suspect(f) && example[f.name] == "" {
			names, example[f.name] = append(names, f.name), f.owner+" "+f.path
		}
	}
	known := strings.Fields(reviewed)
	for _, name := range slices.Sorted(slices.Values(names)) {
		if !slices.Contains(known, name) {
			t.Errorf("no rule covers %s: correct the provider's rules, or list the name here", example[name])
		}
	}
	for _, name := range known {
		if example[name] == "" {
			t.Errorf("%s is listed, but is covered or gone", name)
		}
	}
}

// memo spares a regular expression the names that recur thousands of times.
func memo(expression, except string) func(string) bool {
	yes, no, seen := regexp.MustCompile(expression), regexp.MustCompile(except), map[string]bool{}
	return func(name string) bool {
		if _, ok := seen[name]; !ok {
			seen[name] = yes.MatchString(name) && !no.MatchString(name)
		}
		return seen[name]
	}
}

// What is listed is a setting, makes a call idempotent, is public or encrypted, or says where a secret is.
func TestNoSecretIsLeftShown(t *testing.T) {
	suspect := memo(`passw|passphrase|secret|(^|_)tokens?$|credentials?$|connection_string|(^|_)sas_|signed_url|`+
		`(private|access|api|auth|authorization|account|shared|primary|secondary|master|license)_keys?$|(user|custom)_data`,
		`_(id|ids|arn|arns|name|names|type|version|thumbprint|interval|strategy|permissions)$|^encrypted_`)
	audit(t, func(f field) bool {
		return f.typ == cty.String && suspect(f.name) && !slices.Contains(f.Sensitive, f.path) && !slices.Contains(f.Concealed, f.path)
	}, `
		access_token id_token refresh_token http_tokens sas_ttl custom_datatypes secret_status key_vault_secret_creation_date password_reset_policy
		client_token creation_token lock_token policy_update_token update_token version_token view_version_token grant_creation_tokens grant_tokens
		dkim_tokens tokens domain_verification_token validation_token verification_token password_data
		authorizer_credentials credential credentials connection_string connection_strings domain_join_service_account_secret password_file_uri
		password_param private_key runtime_environment_secrets sas_template_uri secret_arn_list secret_url secrets_file_url secrets_location
		storage_account_key`)
}

// What is listed is stored by the cloud, or steers a create or an update.
func TestNoArgumentOfADeleteIsMissed(t *testing.T) {
	suspect := memo(`delet|destroy|^force|final_|retain|purge|terminate|detach|cascade|preserve`, `protection|_(id|arn)$`)
	audit(t, func(f field) bool {
		return f.settable && f.path == f.name && !isLookup(f) && suspect(f.name) && !slices.Contains(f.OnDelete, f.path)
	}, `
		auto_delete_on_idle auto_delete_topic_with_last_subscription data_deletion_policy delete_existing_peering_enabled delete_propagation_policy
		delete_unused_fm_managed_resources deletion_of_replicated_locations_enabled detach_target_on_lob_lookup_failure_parquet
		enable_branch_auto_deletion final_bake_time_in_minutes force force_alias_creation force_an_update_when_value_changed
		force_customer_storage_for_profiler force_firewall_policy_association force_new_deployment force_overwrite_replica_secret force_stop
		force_update force_update_tag force_update_version immediate_data_purge_on_30_days_enabled object_lock_retain_until_date
		preserve_client_ip preserve_existing_data preserve_host_header preserve_transactions purge_enabled resilient_vm_deletion_enabled
		soft_delete soft_delete_enabled soft_delete_period soft_delete_retention_days terminate_instance_on_failure terminate_instances_with_expiration`)
}

// What is listed is required, has no one safe value, or guards nothing.
func TestNoProtectionIsMissed(t *testing.T) {
	suspect := memo(`protect(ion)?(_|$)|insecure|verify_|https_only|public_(network|access)|publicly|disable_api`, `_(id|arn|name|cidrs|policy)$`)
	audit(t, func(f field) bool {
		return f.settable && f.typ != cty.Number && !isLookup(f) && suspect(f.name) && f.Safe[f.path] == ""
	}, `
		connection_string_insecure data_transfer_protection dns_threat_protection drtm_protection_enabled enable_skew_protection
		hvci_protection_enabled insecure_value protection protection_enabled protection_state public_network_access_enabled publicly_advertisable
		rpc_protection verify_auth_challenge_response verify_mode`)
}

func isLookup(f field) bool { return strings.HasPrefix(f.owner, infer.DataPrefix) }

// describe says what was inferred about "resource" or "resource path".
func describe(s *survey, subject string) string {
	name, path, ofField := strings.Cut(subject, " ")
	r, said := s.inferred[name], []string{}
	say := func(when bool, text string) {
		if when {
			said = append(said, text)
		}
	}
	say(slices.Contains(r.Sensitive, path), "sensitive")
	say(slices.Contains(r.Concealed, path), "concealed")
	say(slices.Contains(r.OnDelete, path), "on delete")
	say(r.Safe[path] != "", "safe "+r.Safe[path])
	say(!ofField && r.AliasOf != "", "alias of "+r.AliasOf)
	say(!ofField && r.Stateless, "stateless")
	say(!ofField && r.Versioned, "versioned")
	if !ofField && r.Trigger != nil {
		said = append(said, "follows "+r.Trigger.Reference)
	}
	if !ofField && r.Health != nil {
		said = append(said, "health "+r.Health.Attribute)
	}
	return strings.Join(said, ", ")
}

func TestKnownCases(t *testing.T) {
	want := map[string]string{
		"aws_lightsail_key_pair private_key":                     "sensitive",
		"aws_lightsail_bucket_access_key secret_access_key":      "sensitive",
		"aws_kms_custom_key_store key_store_password":            "sensitive",
		"azurerm_app_configuration primary_write_key.secret":     "sensitive",
		"data.aws_vpn_connection customer_gateway_configuration": "sensitive",
		"aws_instance user_data":                                 "concealed",
		"aws_ecs_task_definition container_definitions":          "concealed",
		"aws_lambda_function environment.variables":              "concealed",
		"azurerm_container_registry_webhook custom_headers":      "concealed",
		"azurerm_linux_web_app app_settings":                     "concealed",
		"aws_efs_file_system creation_token":                     "",
		"aws_ses_domain_identity verification_token":             "",

		"aws_db_instance skip_final_snapshot":               "on delete",
		"aws_db_instance delete_automated_backups":          "on delete",
		"aws_secretsmanager_secret recovery_window_in_days": "on delete",
		"aws_eks_addon preserve":                            "on delete",
		"aws_bedrockagent_data_source data_deletion_policy": "",
		"aws_fms_policy delete_unused_fm_managed_resources": "",
		"azurerm_key_vault soft_delete_retention_days":      "",

		"aws_dynamodb_table deletion_protection_enabled":        "safe true",
		"aws_cognito_user_pool deletion_protection":             "safe ACTIVE",
		"aws_networkfirewall_firewall delete_protection":        "safe true",
		"aws_eks_cluster vpc_config.endpoint_public_access":     "safe false",
		"aws_s3_bucket_public_access_block ignore_public_acls":  "safe true",
		"azurerm_storage_account public_network_access_enabled": "safe false",
		"azurerm_linux_web_app site_config.minimum_tls_version": "safe 1.3",

		"aws_eks_node_group":              "health status",
		"aws_emr_cluster":                 "health cluster_state",
		"aws_dx_connection":               "",
		"aws_cloudwatch_event_rule":       "",
		"azurerm_express_route_circuit":   "",
		"aws_alb":                         "alias of aws_lb",
		"aws_alb_listener_rule":           "alias of aws_lb_listener_rule, stateless",
		"azurerm_windows_virtual_machine": "alias of azurerm_virtual_machine",
		"azurerm_dns_aaaa_record":         "",
		"azurerm_subnet":                  "",

		"aws_security_group_rule":                "stateless",
		"aws_vpc_security_group_ingress_rule":    "stateless",
		"aws_iam_role_policy_attachment":         "stateless",
		"aws_s3_bucket_policy":                   "stateless",
		"azurerm_role_assignment":                "stateless",
		"azurerm_subnet_route_table_association": "stateless",
		"aws_iam_policy":                         "",
		"aws_volume_attachment":                  "",
		"aws_vpc_ipv4_cidr_block_association":    "",
		"azurerm_eventhub_authorization_rule":    "",
		"azurerm_firewall_policy":                "",

		"aws_secretsmanager_secret_version":          "versioned",
		"aws_appconfig_hosted_configuration_version": "versioned",
		"aws_ecs_task_definition":                    "versioned",
		"aws_lambda_layer_version":                   "versioned, follows s3_key",
		"aws_lambda_function":                        "follows s3_key",
		"aws_elastic_beanstalk_application_version":  "",
		"azurerm_shared_image_version":               "",
	}
	got := map[string]string{}
	for subject := range want {
		got[subject] = describe(surveyed(t), subject)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhatWaitsForOthersIsNotStillBeingMade(t *testing.T) {
	for name, value := range map[string]string{
		"aws_acm_certificate": "PENDING_VALIDATION", "aws_vpc_peering_connection": "pending-acceptance", "aws_vpc_endpoint": "pendingAcceptance",
		"aws_ec2_transit_gateway_peering_attachment": "pendingAcceptance", "azurerm_search_shared_private_link_service": "Pending",
	} {
		h := surveyed(t).inferred[name].Health
		if h.Creating == nil || slices.ContainsFunc(slices.Concat(h.Creating, h.Failed), func(v string) bool { return strings.EqualFold(v, value) }) {
			t.Errorf("%s would not be Ready while it is %s: %+v", name, value, h)
		}
	}
}

func TestNoAliasLeadsToAnother(t *testing.T) {
	all := surveyed(t).inferred
	for name, r := range all {
		if r.AliasOf != "" && all[r.AliasOf].AliasOf != "" {
			t.Errorf("%s is an alias of %s, which is one of %s", name, r.AliasOf, all[r.AliasOf].AliasOf)
		}
	}
}
