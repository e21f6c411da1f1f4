package soak_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// proveTheComparison plants one fault of each sort in the real clouds and
// cluster, so that a comparison which cannot see them does not pass.
func (s *soak) proveTheComparison() {
	aws, harbor := s.clouds[0], s.clouds[2]
	pick := func(c *cloud, kind string) *resource {
		live := s.live(c)
		return live[slices.IndexFunc(live, func(r *resource) bool { return r.kind.name == kind })]
	}
	twin := aws.console.AWS("ec2", region, "Action=CreateVpc&CidrBlock=10.0.0.0/16").Text("vpc/vpcId")
	aws.console.AWS("ec2", region, "Action=CreateTags&ResourceId.1="+twin+"&Tag.1.Key=Name&Tag.1.Value="+pick(aws, "VPC").name)
	harbor.console.Harbor(http.MethodPost, "/projects", `{"project_name": "planted"}`)
	// The soak is what changes its mind here, since a provider would repair the cloud.
	pick(harbor, "HarborLabel").value = "never applied"
	user := pick(harbor, "HarborUser")
	event := harbor.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: planted}, involvedObject: {namespace: %s}, message: %s}`, harbor.Namespace, user.secret))
	shown := maps.Clone(s.shown)
	labelled := harbor.Object(user.kind.apiVersion(harbor), user.kind.name, user.name)
	labelled.Patch("{metadata: {labels: {planted: " + user.secret + "}}}")

	contested := s.rivals[slices.IndexFunc(s.rivals, func(one *rival) bool { return !one.target.deleted })]
	contested.id += "-destroyed"

	found := s.compare(s.look())
	for heading, planted := range map[string]int{duplicates: 1, leaks: 1, unconverged: 1, secondOwners: 1, secrets: 2} {
		if len(found[heading]) != planted {
			s.t.Fatalf("planted %d of %s, and the comparison says:\n%s", planted, heading, found)
		}
	}
	fmt.Println("The comparison found a planted duplicate, leak, wrong value, second owner and secret.")

	aws.console.AWS("ec2", region, "Action=DeleteVpc&VpcId="+twin)
	harbor.console.Harbor(http.MethodDelete, "/projects/planted", "")
	event.Delete()
	labelled.Patch("{metadata: {labels: {planted: null}}}")
	s.shown, contested.id = shown, strings.TrimSuffix(contested.id, "-destroyed")
}
