package aws

import "github.com/terrakind/terrakind/config"

var rds = []config.Resource{
	{Name: "aws_db_event_subscription", ExternalName: namedBy("name")},
	{
		Name:                 "aws_db_instance",
		ExternalName:         namedBy("identifier"),
		AutoGeneratePassword: "password",
		Columns:              []config.Column{{Name: "ENGINE", Path: "engine"}, {Name: "STATE", Path: "status"}},
		Connection: map[string]string{
			"endpoint": "endpoint", "address": "address", "host": "address", "port": "port",
			"username": "username", "password": "password",
		},
		Example: `{engine: postgres, instanceClass: db.t4g.micro, allocatedStorage: 20,
			backupRetentionPeriod: 7, deleteAutomatedBackups: false, finalSnapshotIdentifier: example-final,
			username: app, passwordSecretRef: {name: example-rdsinstance, key: password, generate: true}}`,
	},
	{Name: "aws_db_option_group", ExternalName: namedBy("name"), Example: "{engineName: mysql, majorEngineVersion: '8.0'}"},
	{Name: "aws_db_parameter_group", ExternalName: namedBy("name"), Example: "family: postgres17"},
	{
		Name:         "aws_db_proxy",
		ExternalName: namedBy("name"),
		Connection:   map[string]string{"endpoint": "endpoint"},
		Example:      "{engineFamily: POSTGRESQL, vpcSubnetIdsRefs: " + twoSubnets + ", auth: [{authScheme: SECRETS, iamAuth: DISABLED, secretArnRef: {name: example}}]}",
	},
	{Name: "aws_db_snapshot", ExternalName: namedBy("db_snapshot_identifier")},
	{Name: "aws_db_subnet_group", Example: "subnetIdRefs: " + twoSubnets},
	{
		Name:                 "aws_rds_cluster",
		ExternalName:         namedBy("cluster_identifier"),
		AutoGeneratePassword: "master_password",
		Columns:              []config.Column{{Name: "ENGINE", Path: "engine"}},
		Connection: map[string]string{
			"endpoint": "endpoint", "reader_endpoint": "reader_endpoint", "port": "port",
			"master_username": "master_username", "username": "master_username", "password": "master_password",
		},
		Example: `{engine: aurora-postgresql, backupRetentionPeriod: 7, finalSnapshotIdentifier: example-cluster-final,
			masterUsername: app, masterPasswordSecretRef: {name: example-cluster, key: password, generate: true}}`,
	},
	{
		Name:         "aws_rds_cluster_instance",
		ExternalName: namedBy("identifier"),
		Connection:   map[string]string{"endpoint": "endpoint", "port": "port"},
		Example:      "{identifier: example-writer, engine: aurora-postgresql, instanceClass: db.t4g.medium}",
	},
	{Name: "aws_rds_cluster_parameter_group", ExternalName: namedBy("name"), Example: "family: aurora-postgresql17"},
}
