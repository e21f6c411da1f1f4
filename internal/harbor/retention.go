package harbor

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// retentionTemplates maps the arguments that count something to Harbor's names for them.
var retentionTemplates = map[string]string{
	"most_recently_pulled": "latestPulledN", "most_recently_pushed": "latestPushedK",
	"n_days_since_last_pull": "nDaysSinceLastPull", "n_days_since_last_push": "nDaysSinceLastPush",
}

type retention struct {
	Algorithm string          `json:"algorithm"`
	Rules     []retentionRule `json:"rules"`
	Scope     struct {
		Level string `json:"level"`
		Ref   int    `json:"ref"`
	} `json:"scope"`
	Trigger struct {
		Kind     string `json:"kind"`
		Settings struct {
			Cron string `json:"cron"`
		} `json:"settings"`
	} `json:"trigger"`
}

type retentionRule struct {
	Action   string `json:"action"`
	Template string `json:"template"`
	Disabled bool   `json:"disabled"`
	// Harbor's portal has stored these both as numbers and as strings.
	Params map[string]json.Number `json:"params"`
	selection
}

func retentionResource() resource {
	return childOf("scope", removed, resource{
		description: "A project's rules for which artifacts to keep.",
		path:        "/retentions/{id}",
		namedPath:   "/projects/{project}/retention",
		fields: fields{
			"scope":    projectArgument(required),
			"schedule": text("When to delete the rest: "+scheduleForms+". By default, never.", asSchedule("")),
			"rule": field(schema.TypeList, "An artifact is kept if any rule keeps it.", required, atMost(15), of(withSelection(fields{
				"disabled":               flag("Switch the rule off.", byDefault(false)),
				"always_retain":          flag("Keep all."),
				"most_recently_pulled":   number("Keep this many of the last pulled.", between(0, math.MaxInt32)),
				"most_recently_pushed":   number("Keep this many of the last pushed.", between(0, math.MaxInt32)),
				"n_days_since_last_pull": number("Keep those pulled within this many days.", between(0, math.MaxInt32)),
				"n_days_since_last_push": number("Keep those pushed within this many days.", between(0, math.MaxInt32)),
				"untagged_artifacts":     flag("Apply the rule to artifacts with no tag too.", byDefault(true)),
			}))),
		},
		find: func(o op, project int, _ string) (string, error) {
			id, vacant, err := o.retentionOf(project)
			if err == nil && vacant {
				err = errGone
			}
			return id, err
		},
		check: func(b block) error {
			_, err := wantedRetentionRules(b)
			return err
		},
		create: writeRetention,
		update: writeRetention,
		read:   readRetention,
		delete: func(o op) error {
			err := o.remove(o.id())
			if refusedWith(err, http.StatusBadRequest, "no such Retention policy") {
				return nil
			}
			return err
		},
	})
}

// retentionOf returns the ID of a project's policy, if it has one. The place is
// vacant unless someone has written rules: Harbor gives each proxy cache a
// policy, and the official provider leaves an empty one behind.
func (a api) retentionOf(projectID int) (id string, vacant bool, err error) {
	var p project
	if err := a.get(pathTo("/projects", projectID), &p); err != nil || p.Metadata["retention_id"] == "" {
		return "", true, err
	}
	id = "/retentions/" + p.Metadata["retention_id"]
	var r retention
	if err := a.get(id, &r); err != nil {
		return "", false, err
	}
	preset := p.RegistryID != 0 && len(r.Rules) == 1 && r.Rules[0].Params["nDaysSinceLastPull"] == "7" && r.Rules[0].name() == "**:**"
	return id, preset || len(r.Rules) == 0, nil
}

func writeRetention(o op) (err error) {
	body := retention{Algorithm: "or"}
	body.Scope.Level, body.Scope.Ref = "project", projectOf(o.text("scope"))
	body.Trigger.Kind, body.Trigger.Settings.Cron = "Schedule", toCron(o.text("schedule"))
	if body.Rules, err = wantedRetentionRules(o.block); err != nil {
		return err
	}
	if o.id() != "" {
		return o.put(o.id(), body)
	}
	id, vacant, err := o.retentionOf(body.Scope.Ref)
	switch {
	case err != nil:
		return err
	case id != "" && vacant:
		return o.putSettings(id, id, body)
	default:
		return o.post("/retentions", body, nil)
	}
}

func wantedRetentionRules(policy block) ([]retentionRule, error) {
	var rules []retentionRule
	for i, b := range policy.blocks("rule") {
		rule, err := wantedRetentionRule(b)
		if err != nil {
			return nil, fmt.Errorf("rule %d: %w", i+1, err)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func wantedRetentionRule(b block) (retentionRule, error) {
	rule := retentionRule{"retain", "always", b.flag("disabled"), map[string]json.Number{}, wantedSelection(b.text)}
	rule.Tags[0].Extras = fmt.Sprintf(`{"untagged":%t}`, b.flag("untagged_artifacts"))
	for name, template := range retentionTemplates {
		if n := b.number(name); n != 0 {
			rule.Template, rule.Params[template] = template, json.Number(strconv.Itoa(n))
		}
	}
	if len(rule.Params) > 1 || b.flag("always_retain") == (len(rule.Params) == 1) {
		return rule, errors.New("set exactly one of always_retain, most_recently_pulled, most_recently_pushed, n_days_since_last_pull and n_days_since_last_push")
	}
	return rule, checkSelection(b)
}

func (r retentionRule) attributes() any {
	attributes := r.selection.attributes()
	attributes["disabled"], attributes["always_retain"] = r.Disabled, r.Template == "always"
	for name, template := range retentionTemplates {
		n, _ := strconv.Atoi(r.Params[template].String()) // Zero if the rule is of another sort.
		attributes[name] = n
	}
	var extras struct{ Untagged bool }
	if len(r.Tags) > 0 {
		_ = json.Unmarshal([]byte(r.Tags[0].Extras), &extras) // Harbor takes what it cannot read for false.
	}
	attributes["untagged_artifacts"] = extras.Untagged
	return attributes
}

func readRetention(o op) error {
	var r retention
	if err := o.get(o.id(), &r); err != nil {
		return goneIfDetached(o, err)
	}
	cron := r.Trigger.Settings.Cron
	state := values{"scope": pathTo("/projects", r.Scope.Ref), "schedule": scheduleName(cron, cron)}
	rules := each(r.Rules, retentionRule.attributes)
	written := each(o.blocks("rule"), func(b block) any {
		rule, _ := wantedRetentionRule(b) // An invalid one just differs.
		return rule.attributes()
	})
	if !reflect.DeepEqual(rules, written) {
		state["rule"] = rules
	}
	return o.set(state)
}

// goneIfDetached asks the project, because Harbor answers a missing policy with
// the same 500 as any fault. An import does not know its project, so it asks all.
func goneIfDetached(o op, err error) error {
	if !refused(err, http.StatusInternalServerError) {
		return err
	}
	var (
		owners  = make([]project, 1)
		readErr error
	)
	if scope := o.text("scope"); scope != "" {
		readErr = o.get(scope, &owners[0])
	} else {
		owners, readErr = list[project](o.api, "/projects", nil)
	}
	if readErr == nil && !slices.ContainsFunc(owners, func(p project) bool { return "/retentions/"+p.Metadata["retention_id"] == o.id() }) {
		return errGone
	}
	return cmp.Or(readErr, err)
}
