package harbor

type immutabilityRule struct {
	ID       int    `json:"id,omitempty"`
	Action   string `json:"action"`
	Template string `json:"template"`
	Disabled bool   `json:"disabled"`
	selection
}

func rulesOf(project int) string { return pathTo("/projects", project) + "/immutabletagrules" }

func immutabilityResource() resource {
	return childOf("project_id", stillServed, resource{
		description: "A rule that keeps tags from being overwritten or deleted.",
		path:        "/projects/{project}/immutabletagrules/{id}",
		fields: withSelection(fields{
			"project_id": projectArgument(required),
			"disabled":   flag("Switch the rule off.", byDefault(false)),
		}),
		find: func(o op, project int, name string) (string, error) {
			r, err := first(o.api, rulesOf(project), nil, func(r immutabilityRule) bool { return r.name() == name })
			return pathTo(rulesOf(project), r.ID), err
		},
		create: writeImmutabilityRule,
		update: writeImmutabilityRule,
		read:   readImmutabilityRule,
		check:  checkSelection,
	})
}

// writeImmutabilityRule takes two steps, because Harbor ignores disabled in a
// create, and the patterns in an update that changes disabled.
func writeImmutabilityRule(o op) error {
	wasDisabled, _ := o.d.GetChange("disabled")
	rule := immutabilityRule{numberOf(o.id()), "immutable", "immutable_template", as[bool](wasDisabled), wantedSelection(o.text)}
	var err error
	if o.id() == "" {
		err = o.post(rulesOf(projectOf(o.text("project_id"))), rule, nil)
	} else if o.d.HasChangeExcept("disabled") {
		err = o.put(o.id(), rule)
	}
	if err != nil || rule.Disabled == o.flag("disabled") {
		return err
	}
	rule.ID, rule.Disabled = numberOf(o.id()), o.flag("disabled")
	return o.put(o.id(), rule)
}

func readImmutabilityRule(o op) error {
	project := projectOf(o.id())
	r, err := first(o.api, rulesOf(project), nil, func(r immutabilityRule) bool { return r.ID == numberOf(o.id()) })
	if err != nil {
		return err
	}
	state := values{}
	if imported := o.text("project_id") == ""; imported || r.name() != RuleName(o.text) {
		state = r.attributes()
	}
	state["project_id"], state["disabled"] = pathTo("/projects", project), r.Disabled
	return o.set(state)
}
