config:
  resources:
    - name: acme_vault
      concealed: [pin, nothing]
      notSecret: [pin]
      onDelete: {id: true}
      safe: {open: "yes", tags: a}
      health: {attribute: user_data}
      needsConsent: true
      externalName: {OmittedFields: [open, tags]}
    - name: acme_lid
      externalName: {DisableNameInitializer: true}
      references: {setup: {TerraformName: acme_vault, Extractor: 'ExtractParamPath("user_data",true)'}}
    - {name: data.acme_lid, stateless: true}
schema:
  resource_schemas:
    acme_vault:
      block:
        attributes:
          id: {type: string, computed: true}
          pin: {type: string, optional: true, sensitive: true}
          user_data: &text {type: string, optional: true}
          open: {type: bool, optional: true}
          tags: {type: [map, string], optional: true}
    acme_lid: &lid {block: {attributes: {setup: *text}}}
  data_source_schemas: {acme_lid: *lid}
