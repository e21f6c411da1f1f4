package aws

import "github.com/terrakind/terrakind/config"

var ecr = []config.Resource{
	{
		Name: "aws_ecr_lifecycle_policy",
		Example: `policy: '{"rules": [{"rulePriority": 1, "action": {"type": "expire"},
			"selection": {"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": 30}}]}'`,
	},
	{
		Name:         "aws_ecr_registry_scanning_configuration",
		ExternalName: builtFrom(accountID),
		Implicit:     true,
		Example:      "{scanType: BASIC, rule: [{scanFrequency: SCAN_ON_PUSH, repositoryFilter: [{filter: '*', filterType: WILDCARD}]}]}",
	},
	{Name: "aws_ecr_repository"},
	{
		Name: "aws_ecr_repository_policy",
		Example: `policy: '{"Version": "2012-10-17", "Statement": [{"Sid": "Pull", "Effect": "Allow",
			"Principal": {"Service": "lambda.amazonaws.com"}, "Action": ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"]}]}'`,
	},
}
