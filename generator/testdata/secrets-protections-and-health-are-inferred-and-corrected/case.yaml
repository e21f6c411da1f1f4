show: [internal/controller/acme/zz_kinds.go, package/acme/crds/*_providerconfigs.yaml]
options: {resources: ["*", "data.*"], settings: {}}
config:
  rules: {safe: {"vault:mode": strict}}
  resources:
    - name: acme_vault
      concealed: [admin_password]
      notSecret: [page_secret]
      onDelete: {shred: true, retain_logs: false}
      safe: {insecure: ""}
      health: {attribute: phase, failed: [Broken], creating: []}
    - {name: acme_door_rule, stateless: false}
    - {name: data.acme_bell, needsConsent: true}
facts:
  acme_vault: {allowed: {deletion_protection: {values: [ACTIVE, INACTIVE]}}}
schema:
  resource_schemas:
    acme_vault:
      block:
        attributes:
          id: &computed {type: string, computed: true}
          status: *computed
          phase: *computed
          private_key: *computed
          page_secret: *computed
          admin_password: &text {type: string, optional: true}
          user_data: *text
          deletion_protection: *text
          mode: *text
          force_destroy: &switch {type: bool, optional: true}
          shred: *switch
          retain_logs: *switch
          insecure: *switch
        block_types:
          link: {nesting_mode: list, block: {attributes: {skip_cert_verify: *switch, headers: {type: [map, string], optional: true}}}}
    acme_door_rule: &rule {block: {attributes: {id: *computed, rule_state: *computed}}}
    acme_lid_rule: *rule
    acme_lid_rule_v1: *rule
  data_source_schemas:
    acme_bell: *rule
    acme_vault: {block: {attributes: {private_key: *computed}}}
