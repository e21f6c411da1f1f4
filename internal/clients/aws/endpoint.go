package aws

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/apis/aws/v1beta1"
	"github.com/terrakind/terrakind/engine"
)

// globalServices have no region in their host names.
var globalServices = []string{"cloudfront", "iam", "route53"}

// regionName keeps a resource's region from steering a Dynamic URL to another host.
var regionName = regexp.MustCompile(`^[a-z0-9-]+$`)

func setEndpoint(settings *engine.Settings, endpoint *v1beta1.Endpoint, resourceRegion string) error {
	if endpoint == nil {
		return nil
	}
	if endpoint.HostnameImmutable {
		settings.Config["s3_use_path_style"] = true
	}
	if endpoint.SigningRegion != "" {
		settings.Config["sts_region"] = endpoint.SigningRegion
	}

	urls := block{}
	switch endpoint.URL.Type {
	case v1beta1.URLAuto:
		return nil
	case v1beta1.URLStatic:
		static := strings.TrimSpace(endpoint.URL.Static)
		parsed, err := url.Parse(static)
		if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			return fmt.Errorf("endpoint.url.static is %q, but must start with http:// or https:// and name a host", static)
		}
		settings.Endpoint = parsed.Redacted()
		if len(endpoint.Services) == 0 {
			settings.Env["AWS_ENDPOINT_URL"] = static
			return nil
		}
		for _, service := range endpoint.Services {
			urls[strings.ToLower(service)] = static
		}
	case v1beta1.URLDynamic:
		pattern := endpoint.URL.Dynamic
		if pattern == nil || len(endpoint.Services) == 0 {
			return errors.New("endpoint.url.type Dynamic needs endpoint.url.dynamic and endpoint.services")
		}
		// The URLs hold the region, so here each region needs its own instance.
		region := cmp.Or(resourceRegion, fmt.Sprint(settings.Config["region"]))
		if !regionName.MatchString(region) {
			return fmt.Errorf("%q is not the name of a region", region)
		}
		settings.Config["region"], settings.Endpoint = region, pattern.Protocol+"://"+pattern.Host
		for _, service := range endpoint.Services {
			service = strings.ToLower(service)
			host := service + "." + region
			if slices.Contains(globalServices, service) {
				host = service
			}
			urls[service] = pattern.Protocol + "://" + host + "." + pattern.Host
		}
	default:
		return fmt.Errorf("endpoint.url.type %q is not supported", endpoint.URL.Type)
	}
	settings.Config["endpoints"] = []any{urls}
	return nil
}
