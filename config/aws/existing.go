package aws

import (
	"context"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/config"
)

// AWS answers some creates with the resource that has the same arguments already, whoever made it.
var existing = map[string]config.Existing{
	"aws_alb_listener":           listener,
	"aws_lb_listener":            listener,
	"aws_sns_topic_subscription": {UniqueBy: []string{"topic_arn", "protocol", "endpoint"}},
	"aws_eip_association":        {UniqueBy: []string{"allocation_id"}, Find: findAssociation},
	"aws_customer_gateway": {
		UniqueBy: []string{"ip_address", "bgp_asn"},
		Find:     findByFilters("aws_customer_gateway", "id", map[string]string{"ip-address": "ip_address", "type": "type"}, map[string][]string{"state": {"pending", "available"}}),
	},
	"aws_vpc_peering_connection": {
		UniqueBy: []string{"vpc_id", "peer_vpc_id"},
		Find: findByFilters("aws_vpc_peering_connections", "ids",
			map[string]string{"requester-vpc-info.vpc-id": "vpc_id", "accepter-vpc-info.vpc-id": "peer_vpc_id"},
			map[string][]string{"status-code": {"pending-acceptance", "provisioning", "active"}}),
	},
	"aws_vpn_connection": {
		UniqueBy: []string{"customer_gateway_id", "vpn_gateway_id", "transit_gateway_id"},
		Find: findByFilters("aws_vpn_connection", "vpn_connection_id",
			map[string]string{"customer-gateway-id": "customer_gateway_id", "vpn-gateway-id": "vpn_gateway_id", "transit-gateway-id": "transit_gateway_id"},
			map[string][]string{"state": {"pending", "available"}}),
	},
	// The provider cannot list grants, and KMS returns the one that has the same name and arguments.
	"aws_kms_grant": {Distinct: "name"},

	"aws_sfn_activity":      {UniqueBy: []string{"name"}, Find: findByName("aws_sfn_activity")},
	"aws_sfn_state_machine": {UniqueBy: []string{"name"}, Find: findByName("aws_sfn_state_machine")},

	// Each account or VPC has these from the start, and the provider's create resets them.
	"aws_default_network_acl": {Cleared: true, Preset: presetACLRule},
	"aws_default_route_table": {Cleared: true, Find: findGiven("default_route_table_id")},
	"aws_default_security_group": {
		Cleared: true, Preset: presetGroupRule,
		Find:     findByFilters("aws_security_groups", "ids", map[string]string{"vpc-id": "vpc_id"}, map[string][]string{"group-name": {"default"}}),
		UniqueBy: []string{"vpc_id"},
	},
	"aws_default_subnet": {
		Cleared: true,
		Find:    findByFilters("aws_subnets", "ids", map[string]string{"availability-zone": "availability_zone"}, map[string][]string{"default-for-az": {"true"}}),
	},
	"aws_default_vpc": {Cleared: true, Find: findByFilters("aws_vpcs", "ids", nil, map[string][]string{"is-default": {"true"}})},
}

var listener = config.Existing{UniqueBy: []string{"load_balancer_arn", "port"}}

// presetGroupRule matches the rules of a new VPC's default group: all traffic from itself, and to anywhere.
func presetGroupRule(rule cty.Value) bool {
	if !rule.Type().IsObjectType() || text(rule, "protocol") != "-1" || text(rule, "description") != "" {
		return false
	}
	peers := slices.Concat(texts(rule.GetAttr("cidr_blocks")), texts(rule.GetAttr("ipv6_cidr_blocks")), texts(rule.GetAttr("prefix_list_ids")), texts(rule.GetAttr("security_groups")))
	return !slices.ContainsFunc(peers, func(peer string) bool { return !anywhere(peer) })
}

// presetACLRule matches those of its default network ACL, which allow everything.
func presetACLRule(rule cty.Value) bool {
	return rule.Type().IsObjectType() && text(rule, "protocol") == "-1" && text(rule, "action") == "allow" && anywhere(text(rule, "cidr_block")+text(rule, "ipv6_cidr_block"))
}

func anywhere(cidr string) bool { return cidr == "0.0.0.0/0" || cidr == "::/0" }

// findGiven is for a resource whose ID is an argument, though it is imported by another.
func findGiven(argument string) config.FindFunc {
	return func(_ context.Context, _ config.ReadFunc, given cty.Value) ([]string, error) {
		return texts(given.GetAttr(argument)), nil
	}
}

// findByName finds a resource's ARN through the data source that takes its name.
func findByName(source string) config.FindFunc {
	return func(ctx context.Context, read config.ReadFunc, given cty.Value) ([]string, error) {
		if text(given, "name") == "" {
			return nil, nil
		}
		found, err := read(ctx, source, map[string]cty.Value{"region": given.GetAttr("region"), "name": given.GetAttr("name")})
		if err != nil {
			return nil, unlessNoMatch(err)
		}
		return texts(found.GetAttr("arn")), nil
	}
}

// findByFilters finds such a resource through an EC2 data source, whose attribute id names it. Each filter is paired with the argument
// that it matches, and live has those that rule out what is deleted.
func findByFilters(source, id string, arguments map[string]string, live map[string][]string) config.FindFunc {
	return func(ctx context.Context, read config.ReadFunc, given cty.Value) ([]string, error) {
		var filters []cty.Value
		add := func(name string, values ...string) {
			items := make([]cty.Value, len(values))
			for i, value := range values {
				items[i] = cty.StringVal(value)
			}
			filters = append(filters, cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal(name), "values": cty.SetVal(items)}))
		}
		for filter, argument := range arguments {
			if value := text(given, argument); value != "" {
				add(filter, value)
			}
		}
		for filter, values := range live {
			add(filter, values...)
		}
		found, err := read(ctx, source, map[string]cty.Value{"region": given.GetAttr("region"), "filter": cty.SetVal(filters)})
		if err != nil {
			return nil, unlessNoMatch(err)
		}
		return texts(found.GetAttr(id)), nil
	}
}

// texts returns a string, or the strings of a list.
func texts(value cty.Value) []string {
	switch {
	case value.IsNull() || value.RawEquals(cty.StringVal("")):
		return nil
	case value.Type() == cty.String:
		return []string{value.AsString()}
	}
	var all []string
	for _, item := range value.Elements() {
		all = append(all, item.AsString())
	}
	return all
}

// findAssociation finds the one that an address has already, which a create would take the address from.
func findAssociation(ctx context.Context, read config.ReadFunc, given cty.Value) ([]string, error) {
	if text(given, "allocation_id") == "" || given.GetAttr("allow_reassociation").RawEquals(cty.True) {
		return nil, nil
	}
	address, err := read(ctx, "aws_eip", map[string]cty.Value{"region": given.GetAttr("region"), "id": given.GetAttr("allocation_id")})
	if err != nil {
		return nil, unlessNoMatch(err)
	}
	return texts(address.GetAttr("association_id")), nil
}

var noSingleMatch = regexp.MustCompile(`(?i)no matching|no step functions .* found|empty result|matched; use additional constraints|too many results`)

// unlessNoMatch also passes over several matches: with more than one, the create makes another too.
func unlessNoMatch(err error) error {
	if noSingleMatch.MatchString(err.Error()) {
		return nil
	}
	return err
}
