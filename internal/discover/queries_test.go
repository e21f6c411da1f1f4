package discover

import (
	"fmt"
	"slices"
	"testing"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/config/azure"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/internal/preview"
)

func TestTypesAreListedBelowTheirParents(t *testing.T) {
	for _, c := range []struct {
		provider config.Provider
		want     map[string]string
	}{
		{aws.Provider(), map[string]string{
			"aws_route":                            "aws_route_table map[route_table_id:id]",
			"aws_iam_role_policy":                  "aws_iam_role map[role_name:name]",
			"aws_lb_listener_rule":                 "aws_lb_listener map[listener_arn:arn]",
			"aws_cloudwatch_event_target":          "aws_cloudwatch_event_rule map[event_bus_name:event_bus_name rule:name]",
			"aws_api_gateway_integration":          "aws_api_gateway_resource map[resource_id:id rest_api_id:rest_api_id]",
			"aws_s3_object":                        "not listed",
			"aws_db_instance":                      "not listed",
			"aws_config_remediation_configuration": "not listed",
		}},
		{azure.Provider(), map[string]string{
			"azurerm_virtual_network":         "azurerm_resource_group map[resource_group_name:name]",
			"azurerm_subnet":                  "azurerm_virtual_network map[virtual_network_id:id]",
			"azurerm_mysql_flexible_database": "azurerm_mysql_flexible_server map[flexible_server_id:id]",
			"azurerm_mssql_database":          "azurerm_mssql_server map[mssql_server_id:id]",
		}},
	} {
		kinds, err := generator.API(t.Context(), c.provider, generator.Options{Resources: []string{"*"}})
		if err != nil {
			t.Fatal(err)
		}
		s, err := newSurvey(kinds, nil)
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]string{}
		for i, q := range s.queries {
			got[q.Resource] = fmt.Sprint(q.Parent, " ", q.Arguments)
			if q.Parent != "" && !slices.ContainsFunc(s.queries[:i], func(earlier preview.Query) bool { return earlier.Resource == q.Parent }) {
				t.Errorf("%s comes before its parent %s", q.Resource, q.Parent)
			}
		}
		t.Logf("%d types of %s are listed", len(s.queries), c.provider.Name)
		for resource, want := range c.want {
			if query, listed := got[resource]; listed != (want != "not listed") || listed && query != want {
				t.Errorf("%s: got %q, want %q", resource, query, want)
			}
		}
	}
}
