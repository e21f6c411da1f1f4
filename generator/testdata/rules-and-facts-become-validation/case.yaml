# test/admission puts this CRD on an API server.
show: [package/acme/crds/*_gates.yaml, examples-generated/acme/gate.yaml]
config:
  region: {argument: region}
  resources:
    - name: acme_fence
    - name: acme_gate
      exactlyOneOf: [[prefix, private_prefix]]
      references: {post: {TerraformName: acme_fence}}
facts:
  acme_gate:
    single: [latch]
    allowed: {direction: {values: [in, out]}, latch.key: {values: [a, "="]}, colors: {values: [Red, "Blue (dark)"], anyCase: true}}
    whole: [width]
    ranges: {width: {min: "1", max: "9"}}
    defaults: {width: "2"}
    replaces: [direction]
    mayReplace: [width]
    conflicts: [[rule, open]]
    atLeastOne: [[latch.code, latch.key]]
schema:
  resource_schemas:
    acme_fence:
      block: {attributes: {id: {type: string, computed: true}}}
    acme_gate:
      block:
        attributes:
          id: {type: string, computed: true}
          name: &needed {type: string, required: true}
          region: *needed
          post: *needed
          direction: *needed
          prefix: &text {type: string, optional: true}
          private_prefix: *text
          width: {type: number, optional: true}
          open: {type: bool, optional: true}
          colors: {type: [set, string], optional: true}
        block_types:
          latch:
            nesting_mode: list
            block: {attributes: {namespace: *needed, key: *text, code: {type: string, optional: true, sensitive: true}}}
          rule:
            nesting_mode: list
            max_items: 2
            block:
              attributes: {action: *needed}
              block_types:
                match: {nesting_mode: set, block: {attributes: {path: *needed, note: *text}}}
