# Prometheus rules for Terrakind's providers. docs/monitoring.md says how to load them.
groups:
  - name: terrakind
    rules:
      - alert: TerrakindResourcesStalled
        expr: sum by (job, provider_config, reason) (terrakind_stalled_resources{reason!="AwaitingApproval"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} resources of {{ $labels.provider_config }} wait for a person: {{ $labels.reason }}"
          description: The condition Stalled of each says what to do.
      - alert: TerrakindRepeatedDrift
        expr: sum by (job, provider_config, kind) (increase(terrakind_drift_total[1h])) > 3
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.kind }} resources of {{ $labels.provider_config }} keep being changed outside"
          description: Look for another tool that manages them. Their events name the fields.
      - alert: TerrakindThrottled
        expr: sum by (job, provider_config) (rate(terrakind_throttled_total[10m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The cloud keeps throttling {{ $labels.provider_config }}"
          description: Lower the config's spec.limits, poll less often, or raise the account's quota.
      # With more configs than plugins, a start for each poll is normal: six an hour by default.
      - alert: TerrakindPluginRestarts
        expr: sum by (job, provider_config) (increase(terrakind_provider_starts_total[1h])) > 20
        labels: {severity: warning}
        annotations:
          summary: "The plugin of {{ $labels.provider_config }} started {{ $value | humanize }} times in an hour"
          description: It crashes, fails to authenticate, or is closed to make room. Read the provider's log, or raise --max-provider-instances.
