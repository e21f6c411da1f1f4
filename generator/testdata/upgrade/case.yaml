# The schema was the one under before when the API was released.
options: {resources: ["*"], settings: {}, record: config/api.txt}
show: [config/api.txt, apis/acme/v1beta1/zz_widget_types.go, internal/controller/acme/zz_kinds.go]
config:
  resources:
    - {name: acme_widget, connection: {colour: colour}}
  moved:
    acme_widget.width: shape.width_mm
    acme_crate: acme_box
before:
  provider: {block: {attributes: {timeout: {type: number, optional: true}, debug: {type: bool, optional: true}}}}
  resource_schemas:
    acme_shelf: {block: {attributes: {id: {type: string, computed: true}, name: {type: string, required: true}}}}
    acme_crate: {block: {attributes: {id: {type: string, computed: true}, name: {type: string, required: true}}}}
    acme_widget:
      block:
        attributes:
          id: {type: string, computed: true}
          label: {type: string, optional: true}
          shelf_id: {type: string, optional: true}
          port: {type: number, optional: true}
          pin: {type: string, optional: true}
          width: {type: number, required: true}
          colour: {type: string, optional: true}
          mode: {type: string, optional: true}
          enable_logs: {type: bool, optional: true}
        block_types:
          lid: {nesting_mode: list, max_items: 1, block: {attributes: {open: {type: bool, optional: true}}}}
          rule: {nesting_mode: list, block: {attributes: {days: {type: string, optional: true}}}}
schema:
  provider: {block: {attributes: {timeout: {type: string, optional: true}, region: {type: string, required: true}}}}
  resource_schemas:
    acme_storage_shelf: {block: {attributes: {id: {type: string, computed: true}, name: {type: string, required: true}}}}
    acme_box: {block: {attributes: {id: {type: string, computed: true}, name: {type: string, required: true}}}}
    acme_widget:
      block:
        attributes:
          id: {type: string, computed: true}
          name: {type: string, required: true}
          label: {type: string, required: true}
          shelf_id: {type: string, optional: true}
          port: {type: string, optional: true}
          pin: {type: string, optional: true, sensitive: true}
          mode: {type: string, optional: true}
          logs_enabled: {type: bool, optional: true}
        block_types:
          lid: {nesting_mode: list, block: {attributes: {open: {type: bool, optional: true}}}}
          rule: {nesting_mode: list, max_items: 1, block: {attributes: {days: {type: number, optional: true}}}}
          shape: {nesting_mode: single, block: {attributes: {width_mm: {type: number, optional: true}}}}
facts:
  acme_widget:
    allowed: {mode: {values: [fast, slow]}}
    defaults: {mode: slow}
    replaces: [label]
    conflicts: [[label, mode]]
