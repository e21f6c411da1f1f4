package fakeazure

const (
	workspaceType        = "Microsoft.OperationalInsights/workspaces"
	deletedWorkspaceType = "Microsoft.OperationalInsights/deletedWorkspaces"
)

func operationalInsightsTypes() []resourceType {
	return []resourceType{
		{
			name:     workspaceType,
			tracked:  true,
			secret:   []string{"keys"},
			defaults: object{"properties.sku.name": "PerGB2018", "properties.retentionInDays": 30, "properties.workspaceCapping.dailyQuotaGb": -1},
			put:      putWorkspace,
			remove:   softDeleteWorkspace,
			actions:  map[string]action{"POST sharedKeys": returns(func(workspace object) object { return workspace.child("keys") })},
		},
		{name: deletedWorkspaceType, secret: []string{"keys"}},
	}
}

func deletedWorkspace(id resourceID) resourceID {
	return id.group().join("providers", deletedWorkspaceType, id.name())
}

// putWorkspace recovers a soft-deleted workspace of that name, as Azure does without being asked.
func putWorkspace(w *write) error {
	if deleted := w.find(deletedWorkspace(w.id)); deleted != nil {
		w.erase(deleted.id())
		w.resource["keys"] = deleted["keys"]
	}
	w.keep(object{"properties.customerId": guid(string(w.id)), "keys": object{"primarySharedKey": newKey(), "secondarySharedKey": newKey()}})
	return nil
}

func softDeleteWorkspace(s *store, workspace object) error {
	deleted := workspace.clone()
	deleted["id"] = string(deletedWorkspace(workspace.id()))
	s.save(deleted)
	return nil
}
