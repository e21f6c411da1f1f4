package fakeazure

import (
	"net/http"
	"slices"
	"strings"
)

const groupType = "Microsoft.Resources/subscriptions/resourceGroups"

func resourcesTypes() []resourceType {
	return []resourceType{{
		name:    groupType,
		tracked: true,
		put:     putGroup,
		remove:  removeGroup,
		actions: map[string]action{"GET resources": listGroup},
	}}
}

func putGroup(w *write) error {
	w.resource["type"] = "Microsoft.Resources/resourceGroups"
	return nil
}

// removeGroup also removes the groups that its resources manage, such as a cluster's nodes.
// Its vaults stay recoverable.
func removeGroup(s *store, group object) error {
	for _, vault := range s.below(group.id(), vaultType) {
		if err := softDelete(s, vault); err != nil {
			return err
		}
	}
	s.eraseManagedBy(group.id())
	return nil
}

func (s *store) eraseManagedBy(manager resourceID) {
	for _, group := range s.below(subscription, groupType) {
		if manager.contains(resourceID(group.text("managedBy"))) {
			s.erase(group.id())
		}
	}
}

func listGroup(s *store, group, _ object) (reply, error) {
	return ok(s.page(s.where(func(r object) bool {
		return r.id().parent().is(group.id()) && s.typeOf(r.id()).tracked
	}))), nil
}

var locations = strings.Fields(`global australiaeast australiasoutheast brazilsouth canadacentral canadaeast
	centralindia centralus eastasia eastus eastus2 francecentral germanywestcentral israelcentral italynorth
	japaneast japanwest koreacentral mexicocentral northcentralus northeurope norwayeast polandcentral
	qatarcentral southafricanorth southcentralus southeastasia southindia spaincentral swedencentral
	switzerlandnorth uaenorth uksouth ukwest westcentralus westeurope westus westus2 westus3`)

// checkLocation also normalises the location: Azure takes "West US 2" for "westus2".
func (w *write) checkLocation() error {
	given := w.resource.text("location")
	location := strings.ToLower(strings.ReplaceAll(given, " ", ""))
	switch {
	case location == "":
		return badRequest("LocationRequired", "The location property is required for this definition.")
	case !slices.Contains(locations, location):
		return badRequest("LocationNotAvailableForResourceType", "The provided location '%s' is not available for resource type '%s'.", given, w.id.typeName())
	case w.old != nil && w.old.text("location") != location:
		return refuse(http.StatusConflict, "InvalidResourceLocation", "The resource '%s' already exists in location '%s'.", w.id.name(), w.old.text("location"))
	}
	w.resource["location"] = location
	return nil
}
