package azure

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/terrakind/terrakind/config"
)

var containerService = []config.Resource{
	{
		Name:       "azurerm_kubernetes_cluster",
		Columns:    []config.Column{{Name: "ENDPOINT", Path: "fqdn"}, locationColumn},
		Connection: map[string]string{"kubeconfig": "kube_config_raw", "endpoint": "kube_config.0.host"},
		Publish:    clusterCertificates,
		Example:    `{dnsPrefix: example, identity: {type: SystemAssigned}, defaultNodePool: {name: system, vmSize: Standard_D2s_v5, nodeCount: 1}}`,
	},
	{
		Name:         "azurerm_kubernetes_cluster_node_pool",
		ExternalName: childOf("kubernetes_cluster_id", "agentPools"),
		Example:      `{vmSize: Standard_D4s_v5, nodeCount: 1}`,
	},
}

// clusterCertificates publishes as PEM what the provider holds in base64. A
// cluster whose users sign in with Microsoft Entra has no client certificate.
func clusterCertificates(_ context.Context, observed config.Observed) (config.Published, error) {
	configs := observed.State.GetAttr("kube_config")
	if configs.IsNull() || configs.LengthInt() == 0 {
		return config.Published{}, nil
	}
	data := map[string][]byte{}
	for key, attribute := range map[string]string{"clusterCA": "cluster_ca_certificate", "clientCert": "client_certificate", "clientKey": "client_key"} {
		encoded := configs.AsValueSlice()[0].GetAttr(attribute)
		if encoded.IsNull() || encoded.AsString() == "" {
			continue
		}
		pem, err := base64.StdEncoding.DecodeString(encoded.AsString())
		if err != nil {
			return config.Published{}, fmt.Errorf("decode the cluster's %s: %w", attribute, err)
		}
		// The second key is the official provider's.
		data[key], data["kubeconfig."+strings.ReplaceAll(attribute, "_", "")] = pem, pem
	}
	return config.Published{Data: data}, nil
}
