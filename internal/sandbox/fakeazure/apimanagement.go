package fakeazure

import (
	"net/http"
	"strings"
)

const apiManagementType = "Microsoft.ApiManagement/service"

// The fake has what the Consumption tier has: no portal, and no settings of one.
func apiManagementTypes() []resourceType {
	return []resourceType{
		{
			name:     apiManagementType,
			tracked:  true,
			taken:    "ServiceAlreadyExists",
			required: []string{"sku.name", "properties.publisherEmail", "properties.publisherName"},
			defaults: object{
				"properties.notificationSenderEmail": "apimgmt-noreply@mail.windowsazure.com",
				"properties.publicNetworkAccess":     "Enabled",
				"properties.virtualNetworkType":      "None",
			},
			put: func(w *write) error {
				w.resource.set("properties.gatewayUrl", "https://"+w.id.name()+".azure-api."+domain)
				return nil
			},
		},
		{
			name:     apiManagementType + "/apis",
			answers:  answers{http.StatusCreated, http.StatusOK, http.StatusOK, true},
			required: []string{"properties.path"},
			put: func(w *write) error {
				_, revision, _ := strings.Cut(w.id.name(), ";rev=")
				w.resource.fill(object{"properties.apiRevision": revision, "properties.isCurrent": revision == "1"})
				return nil
			},
		},
	}
}
