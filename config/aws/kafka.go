package aws

import "github.com/terrakind/terrakind/config"

var kafka = []config.Resource{
	{
		Name: "aws_msk_cluster",
		Connection: map[string]string{
			"bootstrap_brokers": "bootstrap_brokers", "bootstrap_brokers_tls": "bootstrap_brokers_tls",
			"bootstrap_brokers_sasl_iam": "bootstrap_brokers_sasl_iam", "bootstrap_brokers_sasl_scram": "bootstrap_brokers_sasl_scram",
		},
		Example: `{kafkaVersion: 3.9.x, numberOfBrokerNodes: 2,
			brokerNodeGroupInfo: {instanceType: kafka.t3.small, clientSubnetsRefs: ` + twoSubnets + `}}`,
	},
	{Name: "aws_msk_configuration", Example: "serverProperties: auto.create.topics.enable=false"},
	{
		Name:       "aws_msk_serverless_cluster",
		Connection: map[string]string{"bootstrap_brokers_sasl_iam": "bootstrap_brokers_sasl_iam"},
		Example: `{clientAuthentication: {sasl: {iam: {enabled: true}}},
			vpcConfig: [{subnetIdRefs: ` + twoSubnets + `, securityGroupIdRefs: [{name: example}]}]}`,
	},
}
