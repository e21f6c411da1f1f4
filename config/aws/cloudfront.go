package aws

import "github.com/terrakind/terrakind/config"

var cloudfront = []config.Resource{
	{
		Name:       "aws_cloudfront_distribution",
		Columns:    []config.Column{{Name: "DOMAIN", Path: "domain_name"}},
		Connection: map[string]string{"endpoint": "domain_name"},
		// The cache policy is the one that AWS manages under the name CachingOptimized.
		Example: `{enabled: true,
			origin: [{originId: site, domainNameRef: {name: example}, originAccessControlIdRef: {name: example}}],
			defaultCacheBehavior: {targetOriginId: site, allowedMethods: [GET, HEAD], cachedMethods: [GET, HEAD],
				viewerProtocolPolicy: redirect-to-https, cachePolicyId: 658327ea-f89d-4fab-a63d-7e88639e58f6},
			restrictions: {geoRestriction: {restrictionType: none}}, viewerCertificate: {cloudfrontDefaultCertificate: true}}`,
	},
	{Name: "aws_cloudfront_origin_access_control", Example: "{originAccessControlOriginType: s3, signingBehavior: always, signingProtocol: sigv4}"},
}
