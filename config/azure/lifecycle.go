package azure

import "github.com/terrakind/terrakind/config"

// These correct what names suggest about deletes, protections, health and replacement.

var onDelete = map[string]bool{"virtual_machine$:delete_data_disks_on_termination": true, "virtual_machine$:delete_os_disk_on_termination": true}

var safe = map[string]string{
	"application_gateway:verify_client_certificate_revocation": "OCSP",
	"automanage_configuration:real_time_protection_enabled":    "true",
	"public_ip$:ddos_protection_mode":                          "Enabled",
	"container_registry$:^admin_enabled":                       "false",
	"container_registry$:export_policy_enabled":                "false",
	"container_registry$:quarantine_policy_enabled":            "true",
	"kubernetes_cluster$:azure_policy_enabled":                 "true",
	"kubernetes_cluster$:run_command_enabled":                  "false",
	"storage_account$:blob_properties.versioning_enabled":      "true",
}

// awaitsOthers is for a resource that is Pending until the owner of its target approves it.
func awaitsOthers(attribute string) config.Health {
	return config.Health{Attribute: attribute, Failed: []string{"Rejected", "Disconnected", "Denied", "Expired", "Revoked"}, Creating: []string{"Creating"}}
}

var health = map[string]config.Health{
	"app_service_certificate_order":               awaitsOthers("status"),
	"network_manager_management_group_connection": awaitsOthers("connection_state"),
	"network_manager_scope_connection":            awaitsOthers("connection_state"),
	"network_manager_subscription_connection":     awaitsOthers("connection_state"),
	"search_shared_private_link_service":          awaitsOthers("status"),
	"signalr_shared_private_link_resource":        awaitsOthers("status"),
	"web_pubsub_shared_private_link_resource":     awaitsOthers("status"),
}

var stateless = map[string]bool{
	// Taking these away, however briefly, pulls a disk from a running machine or lifts a lock on data.
	"disk_attachment": false, "volume_attachment": false, "immutability_policy": false, "resource_guard_association": false,
	// These have an identity that roles are granted to, deploy resources of their own, or move a whole subscription.
	"subscription_association": false, "blueprint_assignment": false, "group_policy_assignment": false, "resource_policy_assignment": false, "subscription_policy_assignment": false,
}
