# Unless a case says otherwise, it follows the label stage from one to two. kubernetes_test.go spells out the words after $.
cases:
  - resources: [kubernetes_api_service, kubernetes_api_service_v1]
    object: apiregistration.k8s.io/v1 APIService v1.$NAME.example.org
    create: '{metadata: {name: v1.$NAME.example.org, labels: {stage: one}}, spec: {group: $NAME.example.org, version: v1, groupPriorityMinimum: 100, versionPriority: 100}}'
  - resources: [kubernetes_cluster_role, kubernetes_cluster_role_v1]
    object: rbac.authorization.k8s.io/v1 ClusterRole
    create: '{$CLUSTER, rule: [{apiGroups: [""], resources: [pods], verbs: [get]}]}'
  - resources: [kubernetes_cluster_role_binding, kubernetes_cluster_role_binding_v1]
    object: rbac.authorization.k8s.io/v1 ClusterRoleBinding
    create: '{$CLUSTER, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: none}, subject: [{kind: User, name: nobody, apiGroup: rbac.authorization.k8s.io}]}'
  - resources: [kubernetes_config_map, kubernetes_config_map_v1]
    object: v1 ConfigMap
    create: '{$NAMESPACED, data: {stage: one}}'
    update: '{data: {stage: two}}'
    read: 'data.stage'
    drift: '{data: {stage: drifted}}'
  - resources: [kubernetes_cron_job_v1]
    object: batch/v1 CronJob
    create: '{$NAMESPACED, spec: {schedule: "0 1 * * *", jobTemplate: {metadata: {}, spec: {$JOB}}}}'
  - resources: [kubernetes_csi_driver_v1]
    object: storage.k8s.io/v1 CSIDriver
    create: '{$CLUSTER, spec: {attachRequired: true, volumeLifecycleModes: [Persistent]}}'
  - resources: [kubernetes_daemonset, kubernetes_daemon_set_v1]
    object: apps/v1 DaemonSet
    create: '{$NAMESPACED, waitForRollout: false, spec: {selector: {matchLabels: {app: a}}, $TEMPLATE}}'
  - resources: [kubernetes_default_service_account, kubernetes_default_service_account_v1]
    object: v1 ServiceAccount default
    create: '{metadata: {namespace: $NAME, labels: {stage: one}}}'
    setup: '{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: $NAME}}'
  - resources: [kubernetes_deployment, kubernetes_deployment_v1]
    object: apps/v1 Deployment
    create: '{$NAMESPACED, waitForRollout: false, spec: {replicas: "1", selector: {matchLabels: {app: a}}, $TEMPLATE}}'
    update: '{spec: {replicas: "2"}}'
    read: 'spec.replicas'
    drift: '{spec: {replicas: 3}}'
    created: '1'
    updated: '2'
  - resources: [kubernetes_endpoint_slice_v1]
    object: discovery.k8s.io/v1 EndpointSlice
    create: '{$NAMESPACED, addressType: IPv4, endpoint: [{addresses: [192.0.2.1]}], port: [{name: web, port: "80", appProtocol: http}]}'
  - resources: [kubernetes_endpoints, kubernetes_endpoints_v1]
    object: v1 Endpoints
    create: '{$NAMESPACED, subset: [{address: [{ip: 192.0.2.1}], port: [{port: 80}]}]}'
  - resources: [kubernetes_horizontal_pod_autoscaler, kubernetes_horizontal_pod_autoscaler_v1]
    object: autoscaling/v1 HorizontalPodAutoscaler
    create: '{$NAMESPACED, spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: app}}}'
  - resources: [kubernetes_horizontal_pod_autoscaler_v2]
    object: autoscaling/v2 HorizontalPodAutoscaler
    create: '{$NAMESPACED, spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: app}}}'
  - resources: [kubernetes_ingress_class, kubernetes_ingress_class_v1]
    object: networking.k8s.io/v1 IngressClass
    create: '{$CLUSTER, spec: {controller: example.org/none}}'
  - resources: [kubernetes_ingress_v1]
    object: networking.k8s.io/v1 Ingress
    create: '{$NAMESPACED, spec: {defaultBackend: {service: {name: app, port: {number: 80}}}}}'
  - resources: [kubernetes_job, kubernetes_job_v1]
    object: batch/v1 Job
    create: '{$NAMESPACED, waitForCompletion: false, spec: {$JOB}}'
  - resources: [kubernetes_limit_range, kubernetes_limit_range_v1]
    object: v1 LimitRange
    create: '{$NAMESPACED, spec: {limit: [{type: Pod, max: {cpu: 200m}}]}}'
  - resources: [kubernetes_mutating_webhook_configuration, kubernetes_mutating_webhook_configuration_v1]
    object: admissionregistration.k8s.io/v1 MutatingWebhookConfiguration
    create: '{$CLUSTER, webhook: [{name: none.example.org, admissionReviewVersions: [v1], sideEffects: None, failurePolicy: Ignore, clientConfig: {url: "https://127.0.0.1:1"}, rule: [{apiGroups: [none.example.org], apiVersions: [v1], operations: [CREATE], resources: [nones]}]}]}'
  - resources: [kubernetes_validating_webhook_configuration, kubernetes_validating_webhook_configuration_v1]
    object: admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration
    create: '{$CLUSTER, webhook: [{name: none.example.org, admissionReviewVersions: [v1], sideEffects: None, failurePolicy: Ignore, clientConfig: {url: "https://127.0.0.1:1"}, rule: [{apiGroups: [none.example.org], apiVersions: [v1], operations: [CREATE], resources: [nones]}]}]}'
  - resources: [kubernetes_namespace, kubernetes_namespace_v1]
    object: v1 Namespace $NAME-x
    create: '{metadata: {name: $NAME-x, labels: {stage: one}}}'
  - resources: [kubernetes_network_policy, kubernetes_network_policy_v1]
    object: networking.k8s.io/v1 NetworkPolicy
    create: '{$NAMESPACED, spec: {podSelector: {}, policyTypes: [Ingress]}}'
  - resources: [kubernetes_persistent_volume, kubernetes_persistent_volume_v1]
    object: v1 PersistentVolume
    create: '{$CLUSTER, spec: [{capacity: {storage: 1Gi}, accessModes: [ReadWriteMany], persistentVolumeSource: {hostPath: {path: /none}}}]}'
  - resources: [kubernetes_persistent_volume_claim, kubernetes_persistent_volume_claim_v1]
    object: v1 PersistentVolumeClaim
    create: '{$NAMESPACED, waitUntilBound: false, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}'
    adoptionUpdates: true
  - resources: [kubernetes_resource_quota, kubernetes_resource_quota_v1]
    object: v1 ResourceQuota
    create: '{$NAMESPACED, spec: {hard: {pods: "1"}}}'
  - resources: [kubernetes_pod, kubernetes_pod_v1]
    object: v1 Pod
    create: '{$NAMESPACED, targetState: [Pending], spec: {container: [{name: app, image: app}]}}'
    setup: '{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: $NAME}}'
    adoptionUpdates: true
  - resources: [kubernetes_pod_disruption_budget_v1]
    object: policy/v1 PodDisruptionBudget
    create: '{$NAMESPACED, spec: {maxUnavailable: "1", selector: {matchLabels: {app: a}}}}'
  - resources: [kubernetes_priority_class, kubernetes_priority_class_v1]
    object: scheduling.k8s.io/v1 PriorityClass
    create: '{$CLUSTER, value: 100}'
  - resources: [kubernetes_replication_controller, kubernetes_replication_controller_v1]
    object: v1 ReplicationController
    create: '{$NAMESPACED, spec: {replicas: 0, selector: {app: a}, $TEMPLATE}}'
  - resources: [kubernetes_role, kubernetes_role_v1]
    object: rbac.authorization.k8s.io/v1 Role
    create: '{$NAMESPACED, rule: [{apiGroups: [""], resources: [pods], verbs: [get]}]}'
  - resources: [kubernetes_role_binding, kubernetes_role_binding_v1]
    object: rbac.authorization.k8s.io/v1 RoleBinding
    create: '{$NAMESPACED, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: none}, subject: [{kind: User, name: nobody, apiGroup: rbac.authorization.k8s.io}]}'
  - resources: [kubernetes_runtime_class_v1]
    object: node.k8s.io/v1 RuntimeClass
    create: '{$CLUSTER, handler: runc}'
  - resources: [kubernetes_secret, kubernetes_secret_v1]
    object: v1 Secret
    create: '{$NAMESPACED, dataSecretRef: {name: values}}'
  - resources: [kubernetes_service, kubernetes_service_v1]
    object: v1 Service
    create: '{$NAMESPACED, spec: {port: [{port: 80}]}}'
  - resources: [kubernetes_service_account, kubernetes_service_account_v1]
    object: v1 ServiceAccount
    create: '{$NAMESPACED}'
  - resources: [kubernetes_stateful_set, kubernetes_stateful_set_v1]
    object: apps/v1 StatefulSet
    create: '{$NAMESPACED, waitForRollout: false, spec: {serviceName: app, selector: {matchLabels: {app: a}}, $TEMPLATE}}'
  - resources: [kubernetes_storage_class, kubernetes_storage_class_v1]
    object: storage.k8s.io/v1 StorageClass
    create: '{$CLUSTER, storageProvisioner: example.org/none}'
  - resources: [kubernetes_validating_admission_policy_v1]
    object: admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy
    create: '{$CLUSTER, spec: {failurePolicy: Ignore, auditAnnotations: [], matchConstraints: {resourceRules: [{apiGroups: [none.example.org], apiVersions: [v1], operations: [CREATE], resources: [nones]}]}, validations: [{expression: "true", message: never}]}}'
    adoptionUpdates: true
  - resources: [kubernetes_manifest]
    object: v1 ConfigMap
    create: '{manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: $NAME, namespace: $NAME}, data: {stage: one}}, fieldManager: {forceConflicts: true}}'
    update: '{manifest: {data: {stage: two}}}'
    read: 'data.stage'
    drift: '{data: {stage: drifted}}'
    importID: apiVersion=v1,kind=ConfigMap,namespace=$NAME,name=$NAME
    adoptionUpdates: true
  - resources: [kubernetes_labels]
    object: v1 ConfigMap
    create: '{apiVersion: v1, kind: ConfigMap, metadata: {name: $NAME, namespace: $NAME}, force: true, labels: {stage: one}}'
    setup: '{apiVersion: v1, kind: ConfigMap, metadata: {name: $NAME, namespace: $NAME}}'
    update: '{labels: {stage: two}}'
  - resources: [kubernetes_annotations]
    object: v1 ConfigMap
    create: '{apiVersion: v1, kind: ConfigMap, metadata: {name: $NAME, namespace: $NAME}, force: true, annotations: {stage: one}}'
    setup: '{apiVersion: v1, kind: ConfigMap, metadata: {name: $NAME, namespace: $NAME}}'
    update: '{annotations: {stage: two}}'
    read: 'metadata.annotations.stage'
    drift: '{metadata: {annotations: {stage: drifted}}}'
  - resources: [kubernetes_config_map_v1_data]
    object: v1 ConfigMap
    create: '{metadata: {name: $NAME, namespace: $NAME}, force: true, data: {stage: one}}'
    setup: '{apiVersion: v1, kind: ConfigMap, metadata: {name: $NAME, namespace: $NAME}}'
    update: '{data: {stage: two}}'
    read: 'data.stage'
    drift: '{data: {stage: drifted}}'
  - resources: [kubernetes_secret_v1_data]
    object: v1 Secret
    create: '{metadata: {name: $NAME, namespace: $NAME}, force: true, data: {stage: one}}'
    setup: '{apiVersion: v1, kind: Secret, metadata: {name: $NAME, namespace: $NAME}}'
    update: '{data: {stage: two}}'
    read: 'data.stage'
    drift: '{data: {stage: eA==}}'
    created: 'b25l'
    updated: 'dHdv'
  - resources: [kubernetes_node_taint]
    object: v1 Node
    create: '{metadata: {name: $NAME}, force: true, taint: [{key: stage, value: one, effect: NoSchedule}]}'
    setup: '{apiVersion: v1, kind: Node, metadata: {name: $NAME}}'
    update: '{taint: [{key: stage, value: two, effect: NoSchedule}]}'
    read: 'spec.taints[0].value'
    drift: '{spec: {taints: [{key: stage, value: drifted, effect: NoSchedule}]}}'
leftOut:
  kubernetes_certificate_signing_request: &removed It uses a beta API that Kubernetes no longer serves.
  kubernetes_cron_job: *removed
  kubernetes_csi_driver: *removed
  kubernetes_horizontal_pod_autoscaler_v2beta2: *removed
  kubernetes_ingress: *removed
  kubernetes_pod_disruption_budget: *removed
  kubernetes_certificate_signing_request_v1: It waits for a certificate, and the sandbox runs no signer.
  kubernetes_token_request_v1: The API server stores nothing that could be read, drift or be adopted.
  kubernetes_env: It cannot be adopted, since its importer does not say which container to read. Create, update and drift work.
