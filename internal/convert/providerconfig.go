package convert

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// configFields has, by provider and path, the keys that our ProviderConfig shares with theirs.
// It is written out because the command must build while the generated API packages do not.
var configFields = map[string]map[string]string{
	"aws": {
		"spec": "credentials assumeRoleChain endpoint s3_use_path_style skip_credentials_validation skip_metadata_api_check " +
			"skip_region_validation skip_requesting_account_id",
		"spec.credentials": "source secretRef webIdentity",
		"spec.endpoint":    "url services hostnameImmutable partitionId signingRegion source",
	},
	"azure": {
		"spec":             "credentials subscriptionID tenantID clientID msiEndpoint oidcTokenFilePath environment storageUseAzureAD",
		"spec.credentials": "source secretRef",
	},
	"harbor": {"spec": "credentials", "spec.credentials": "source secretRef"},
}

var configSources = map[string]string{
	"aws":    "Secret IRSA InjectedIdentity WebIdentity PodIdentity",
	"azure":  "Secret OIDCTokenFile SystemAssignedManagedIdentity UserAssignedManagedIdentity",
	"harbor": "Secret",
}

func (c *Converter) providerConfig(object *yaml.Node, from origin, log *report) {
	set(object, "apiVersion", scalar(from.group()+"/"+version))
	forgetCluster(object, log)
	metadata, spec := ensure(object, "metadata"), ensure(object, "spec")
	switch {
	case !from.namespaced:
		set(object, "kind", scalar("ClusterProviderConfig"))
		remove(metadata, "namespace")
		log.note(get(object, "kind"), "it is now a ClusterProviderConfig, which every namespace may use; limit that with spec.allowedNamespaces")
	case from.kind == "ProviderConfig":
		namespace := cmp.Or(text(metadata, "namespace"), c.Namespace)
		if namespace != "" {
			setAfter(metadata, "name", "namespace", scalar(namespace))
		}
		// The official providers read the config's own namespace, whichever the reference names.
		ref := get(spec, "credentials", "secretRef")
		if other := text(ref, "namespace"); other != "" && other != namespace {
			log.note(remove(ref, "namespace"), "its Secret must be in its own namespace, not in %s", other)
		}
	}
	if from.provider.Name == "aws" {
		chainRole(spec)
	}

	if source, allowed := text(spec, "credentials", "source"), strings.Fields(configSources[from.provider.Name]); !slices.Contains(allowed, source) {
		log.problem(cmp.Or(get(spec, "credentials", "source"), spec), "spec.credentials.source must be one of %s", strings.Join(allowed, ", "))
	}
	for _, path := range []string{"spec", "spec.credentials", "spec.endpoint"} {
		for key := range pairs(get(object, strings.Split(path, ".")...)) {
			if !slices.Contains(strings.Fields(configFields[from.provider.Name][path]), key.Value) {
				log.problem(key, "our ProviderConfig has no %s.%s; remove it, and see kubectl explain for what it has", path, key.Value)
			}
		}
	}
}

// chainRole takes the two ways in which the older providers name one role to assume.
func chainRole(spec *yaml.Node) {
	role := remove(spec, "assumeRole")
	if role == nil && get(spec, "assumeRoleARN") != nil {
		role = mapping()
		move(spec, "assumeRoleARN", role, "roleARN")
		move(spec, "externalID", role, "externalID")
	}
	if role != nil {
		set(spec, "assumeRoleChain", list(role))
	}
}
