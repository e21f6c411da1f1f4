package fakeazure

import (
	"net/http"
	"strings"
)

// A resourceType says how one type differs from a plain stored document.
type resourceType struct {
	name string

	// tracked resources have a location, and are listed in their group.
	tracked bool
	// taken, if set, is the error code for a name that another group's resource has.
	taken string
	// inUse, if set, is the error code for deleting a resource that another refers to.
	inUse string
	// inline lists the child collections that are also properties of this resource.
	inline []string

	// required and immutable are paths. So are secret, which are never returned.
	required, immutable, secret []string
	// defaults are filled in, by path.
	defaults object

	// put checks a write, and fills in what has to be computed.
	put func(*write) error
	// view adds to a copy of a resource what derives from other resources.
	view func(*store, object)
	// remove checks a deletion, and removes what goes with the resource.
	remove func(*store, object) error
	// actions are keyed by method and last path segment: "POST listKeys".
	actions map[string]action

	answers answers
}

type action func(s *store, resource, body object) (reply, error)

// answers are the status codes of a type. The provider accepts no others.
type answers struct {
	created, updated, deleted int
	poll                      bool
}

var (
	polled    = answers{http.StatusCreated, http.StatusOK, http.StatusAccepted, true}
	accepted  = answers{http.StatusAccepted, http.StatusAccepted, http.StatusAccepted, true}
	immediate = answers{http.StatusCreated, http.StatusOK, http.StatusOK, false}
	alwaysOK  = answers{http.StatusOK, http.StatusOK, http.StatusOK, false}
)

// A write is a resource on its way into the store.
type write struct {
	*store
	id resourceID
	// old is nil if the resource is being created.
	resource, old, parent object
}

// keep fills each path from the resource as it was, or else from fresh.
func (w *write) keep(fresh object) {
	for path, value := range fresh {
		w.resource.fill(object{path: w.old.get(path)})
		w.resource.fill(object{path: value})
	}
}

// knownTypes indexes every resource provider's types by their name in lower case.
func knownTypes() map[string]resourceType {
	index := map[string]resourceType{}
	for _, provider := range [][]resourceType{
		apiManagementTypes(), authorizationTypes(), cacheTypes(), cdnTypes(), computeTypes(), containerRegistryTypes(),
		containerServiceTypes(), dnsTypes(), eventGridTypes(), eventHubTypes(), firewallPolicyTypes(), keyVaultTypes(),
		loadBalancingTypes(), logicTypes(), managedIdentityTypes(), networkTypes(),
		operationalInsightsTypes(), postgreSQLTypes(), resourcesTypes(), routingTypes(), storageTypes(),
	} {
		for _, t := range provider {
			if t.answers == (answers{}) {
				t.answers = polled
			}
			index[strings.ToLower(t.name)] = t
		}
	}
	return index
}

// returns is an action whose answer depends only on the resource.
func returns(answer func(resource object) object) action {
	return func(_ *store, resource, _ object) (reply, error) { return ok(answer(resource)), nil }
}
