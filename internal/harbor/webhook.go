package harbor

type webhook struct {
	ID          int             `json:"id,omitempty"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Creator     string          `json:"creator,omitempty"`
	Enabled     bool            `json:"enabled"`
	EventTypes  []string        `json:"event_types"`
	Targets     []webhookTarget `json:"targets"`
}

type webhookTarget struct {
	Type       string `json:"type"`
	Address    string `json:"address"`
	AuthHeader string `json:"auth_header"`
	SkipVerify bool   `json:"skip_cert_verify"`
	Format     string `json:"payload_format,omitempty"`
}

func webhooksOf(project int) string { return pathTo("/projects", project) + "/webhook/policies" }

func webhookResource() resource {
	return childOf("project_id", stillServed, resource{
		description: "A call that Harbor makes when something happens in a project.",
		path:        "/projects/{project}/webhook/policies/{id}",
		fields: fields{
			"name":             text("Name of the webhook.", required, immutable),
			"project_id":       projectArgument(required),
			"description":      text("A note on the webhook.", byDefault("")),
			"enabled":          flag("Let Harbor make the calls.", byDefault(true), kept),
			"events_types":     texts("Events to report, such as PUSH_ARTIFACT.", required),
			"notify_type":      text("Protocol of the receiver.", required, oneOf("http", "slack")),
			"address":          text("Address of the receiver.", required, withScheme),
			"auth_header":      text("Value of the Authorization header."),
			"skip_cert_verify": flag("Skip the verification of the receiver's certificate.", byDefault(false)),
			"payload_format":   text("Format of an http call's body.", oneOf("", "Default", "CloudEvents"), spelled(aliases(map[string]string{"": "Default"}))),
		},
		find: func(o op, project int, name string) (string, error) {
			w, err := first(o.api, webhooksOf(project), nil, func(w webhook) bool { return w.Name == name })
			return pathTo(webhooksOf(project), w.ID), err
		},
		create: func(o op) error { return o.post(webhooksOf(projectOf(o.text("project_id"))), webhookBody(o), nil) },
		update: updateWebhook,
		read:   readWebhook,
	})
}

// updateWebhook keeps the further targets that Harbor's API allows and the schema has no place for.
func updateWebhook(o op) error {
	var current webhook
	if err := o.get(o.id(), &current); err != nil {
		return err
	}
	body := webhookBody(o)
	body.Creator = current.Creator
	if len(current.Targets) > 1 {
		body.Targets = append(body.Targets, current.Targets[1:]...)
	}
	return o.put(o.id(), body)
}

func webhookBody(o op) webhook {
	target := webhookTarget{o.text("notify_type"), o.text("address"), o.text("auth_header"), o.flag("skip_cert_verify"), o.text("payload_format")}
	if target.Format == "Default" { // Harbor fills it in for http, and refuses it for slack.
		target.Format = ""
	}
	return webhook{
		Name: o.text("name"), Description: o.text("description"), Enabled: o.flag("enabled"),
		EventTypes: o.texts("events_types"), Targets: []webhookTarget{target},
	}
}

func readWebhook(o op) error {
	var w webhook
	if err := o.get(o.id(), &w); err != nil {
		return err
	}
	var t webhookTarget
	if len(w.Targets) > 0 {
		t = w.Targets[0]
	}
	state := values{
		"name": w.Name, "description": w.Description, "enabled": w.Enabled, "project_id": pathTo("/projects", projectOf(o.id())),
		"notify_type": t.Type, "address": t.Address, "auth_header": t.AuthHeader, "skip_cert_verify": t.SkipVerify, "payload_format": t.Format,
	}
	if !sameSet(w.EventTypes, o.texts("events_types")) {
		state["events_types"] = w.EventTypes
	}
	return o.set(state)
}
