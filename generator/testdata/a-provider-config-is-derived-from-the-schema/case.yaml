show: [apis/acme/v1beta1/zz_settings.go, examples-generated/acme/clusterproviderconfig.yaml]
options:
  resources: ["*"]
  settings: {sensitive: {page_token: false, phrase: true}, pod: {url_path: false}}
schema:
  provider:
    block:
      attributes:
        url: {type: string, required: true, description: "Where it is.\n+kubebuilder:validation:Enum=no"}
        api_key: &text {type: string, optional: true} # The provider forgot to mark it.
        page_token: *text
        phrase: *text
        limits: *text # Every ProviderConfig has a field of this name.
        url_path: *text
        ca_file: *text
        site: {type: string, optional: true, description: An entry of the sites.yaml file.}
        cert: {type: string, optional: true, description: The path to a file or its content.}
        headers: {type: [map, string], optional: true, sensitive: true}
      block_types:
        login: {nesting_mode: list, max_items: 1, min_items: 1, block: {attributes: {password: {type: string, required: true}, command: *text}}}
  resource_schemas:
    acme_widget: {block: {attributes: {id: {type: string, computed: true}}}}
