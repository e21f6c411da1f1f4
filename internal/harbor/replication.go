package harbor

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

const replications = "/replication/policies"

type replication struct {
	ID           int                 `json:"id,omitempty"`
	Name         string              `json:"name"`
	Description  string              `json:"description"`
	Source       replicationSide     `json:"src_registry"`
	Destination  replicationSide     `json:"dest_registry"`
	Namespace    string              `json:"dest_namespace"`
	ReplaceCount int                 `json:"dest_namespace_replace_count"`
	Trigger      replicationTrigger  `json:"trigger"`
	Filters      []replicationFilter `json:"filters"`
	Enabled      bool                `json:"enabled"`
	Override     bool                `json:"override"`
	CopyByChunk  bool                `json:"copy_by_chunk"`
	SingleActive bool                `json:"single_active_replication"`
	Speed        int                 `json:"speed"`
	Deletion     bool                `json:"deletion"`
	// ReplicateDeletion is the newer name of Deletion.
	ReplicateDeletion bool `json:"replicate_deletion"`
}

// A replicationSide with no ID is this Harbor.
type replicationSide struct {
	ID int `json:"id,omitempty"`
}

type replicationTrigger struct {
	Type     string `json:"type"`
	Settings struct {
		Cron string `json:"cron,omitempty"`
	} `json:"trigger_settings"`
}

type replicationFilter struct {
	Type string `json:"type"`
	// Value is a list for labels, and otherwise a string.
	Value      any    `json:"value"`
	Decoration string `json:"decoration,omitempty"`
}

func replicationResource() resource {
	return resource{
		description: "A rule that copies artifacts from or to another registry.",
		path:        replications + "/{id}",
		fields: fields{
			"name":        text("Name of the rule.", required),
			"description": text("A note on the rule."),
			"action":      text("Whether to pull from the other registry or push to it.", required, immutable, oneOf("pull", "push")),
			"registry_id": number("Number of the other registry.", required),
			"schedule": text("When to run: manual, event_based, "+scheduleForms+".",
				byDefault("manual"), asSchedule("manual", "event_based")),
			"dest_namespace":            text("Project or namespace to copy into. By default, the source's."),
			"dest_namespace_replace":    number("How many leading parts of a repository's path the destination replaces, or -1 for all.", byDefault(0)),
			"enabled":                   flag("Let the rule run.", byDefault(true), kept),
			"override":                  flag("Overwrite artifacts at the destination.", byDefault(true), kept),
			"deletion":                  flag("Repeat deletions at the destination.", byDefault(false)),
			"copy_by_chunk":             flag("Copy blobs in chunks.", byDefault(false)),
			"single_active_replication": flag("Skip a run while the last one is still going.", byDefault(false)),
			"execute_on_changed":        flag("Run the rule each time it is created or changed.", byDefault(false)),
			"speed":                     number("Bandwidth in KB/s, or -1 for no limit.", byDefault(-1), spelled(aliases(map[string]string{"0": "-1"}))),
			"replication_policy_id":     number("Number of the rule.", output),
			"filters": field(schema.TypeSet, "What to copy. An artifact must pass all.", of(fields{
				"name":       text("Pattern for the repository's name.", asPattern),
				"tag":        text("Pattern for the tag.", asPattern),
				"labels":     texts("Labels of the artifact."),
				"resource":   text("Type of the artifact, such as image or artifact."),
				"decoration": text("Whether the tag or labels select artifacts or exclude them. Harbor cannot exclude by name or resource.", oneOf("", "matches", "excludes")),
			})),
		},
		find: func(o op, _ int, name string) (string, error) {
			r, err := first(o.api, replications, where("name", name), func(r replication) bool { return r.Name == name })
			return pathTo(replications, r.ID), err
		},
		create: func(o op) error {
			if err := o.post(replications, replicationBody(o), nil); err != nil {
				return err
			}
			return execute(o)
		},
		check: checkReplication,
		halts: copiesExcluded,
		read:  readReplication,
		update: func(o op) error {
			if err := checkFilters(o.block); err != nil {
				return errors.Join(halt(o), err)
			}
			if err := o.put(o.id(), replicationBody(o)); err != nil {
				return err
			}
			return execute(o)
		},
	}
}

func checkReplication(b block) error {
	if b.text("action") == "pull" && b.text("schedule") == "event_based" {
		return errors.New("Harbor hears of no events in another registry, so it would never run this pull; give a schedule, or manual")
	}
	return checkFilters(b)
}

// checkFilters refuses an exclusion that Harbor would turn round, copying exactly what was to be left out.
func checkFilters(b block) error {
	for _, f := range b.blocks("filters") {
		if selected := cmp.Or(f.text("name"), f.text("resource")); selected != "" && f.text("decoration") == "excludes" {
			return fmt.Errorf("Harbor excludes only by tag or labels, and would copy exactly %q; name what to copy in a filter with no decoration, and put the tag or labels in one of their own. "+
				"A rule that was copying those is turned off, until you set enabled to true", selected)
		}
	}
	return nil
}

// copiesExcluded reports whether a rule that is on in Harbor selects the very names that its spec excludes.
func copiesExcluded(inHarbor, spec block) bool {
	return inHarbor.flag("enabled") && slices.ContainsFunc(spec.blocks("filters"), func(wanted block) bool {
		return wanted.text("decoration") == "excludes" && slices.ContainsFunc(inHarbor.blocks("filters"), func(f block) bool {
			same := func(name string) bool { return wanted.text(name) != "" && wanted.text(name) == f.text(name) }
			return same("name") || same("resource")
		})
	})
}

// halt turns a rule off, changing nothing else in it, and stops its runs.
func halt(o op) error {
	var r replication
	if err := o.get(o.id(), &r); err != nil {
		return err
	}
	stopRuns := func() error {
		const executions = "/replication/executions"
		running, err := list[struct{ ID int }](o.api, executions, url.Values{"policy_id": {strconv.Itoa(r.ID)}, "status": {"InProgress"}})
		for _, run := range running {
			err = errors.Join(err, o.put(pathTo(executions, run.ID), nil))
		}
		return err
	}
	r.Enabled = false
	return errors.Join(o.put(o.id(), r), stopRuns())
}

func execute(o op) error {
	if !o.flag("execute_on_changed") || !o.flag("enabled") {
		return nil
	}
	_, err := o.do(http.MethodPost, "/replication/executions", values{"policy_id": numberOf(o.id())}, nil)
	return err
}

func replicationBody(o op) replication {
	r := replication{
		Name: o.text("name"), Description: o.text("description"), Filters: wantedFilters(o),
		Namespace: o.text("dest_namespace"), ReplaceCount: o.number("dest_namespace_replace"),
		Enabled: o.flag("enabled"), Override: o.flag("override"), Speed: o.number("speed"),
		Deletion: o.flag("deletion"), ReplicateDeletion: o.flag("deletion"),
		CopyByChunk: o.flag("copy_by_chunk"), SingleActive: o.flag("single_active_replication"),
	}
	if o.text("action") == "pull" {
		r.Source.ID = o.number("registry_id")
	} else {
		r.Destination.ID = o.number("registry_id")
	}
	r.Trigger.Type = o.text("schedule")
	if r.Trigger.Type != "manual" && r.Trigger.Type != "event_based" {
		r.Trigger.Type, r.Trigger.Settings.Cron = "scheduled", toCron(o.text("schedule"))
	}
	return r
}

// wantedFilters gives each argument of a block a filter of its own, as Harbor has them.
func wantedFilters(o op) []replicationFilter {
	var filters []replicationFilter
	for _, b := range o.blocks("filters") {
		for _, name := range []string{"name", "resource"} {
			if b.text(name) != "" {
				filters = append(filters, replicationFilter{Type: name, Value: b.text(name)})
			}
		}
		if b.text("tag") != "" {
			filters = append(filters, replicationFilter{"tag", b.text("tag"), b.text("decoration")})
		}
		if labels := b.items("labels"); len(labels) > 0 {
			filters = append(filters, replicationFilter{"label", labels, b.text("decoration")})
		}
	}
	return filters
}

func (f replicationFilter) meaning() string {
	value := f.Value
	if labels, ok := value.([]any); ok {
		value = slices.Sorted(slices.Values(each(labels, as[string])))
	}
	return fmt.Sprintf("%s %s %q", f.Type, cmp.Or(f.Decoration, "matches"), value)
}

func (f replicationFilter) attributes() values {
	if f.Type == "label" {
		return values{"labels": f.Value, "decoration": f.Decoration}
	}
	return values{f.Type: f.Value, "decoration": f.Decoration}
}

func readReplication(o op) error {
	var r replication
	if err := o.get(o.id(), &r); err != nil {
		return err
	}
	state := values{
		"name": r.Name, "description": r.Description, "replication_policy_id": r.ID,
		"action": "pull", "registry_id": r.Source.ID, "schedule": cmp.Or(r.Trigger.Type, "manual"),
		"dest_namespace": r.Namespace, "dest_namespace_replace": r.ReplaceCount,
		"enabled": r.Enabled, "override": r.Override, "deletion": r.Deletion || r.ReplicateDeletion,
		"copy_by_chunk": r.CopyByChunk, "single_active_replication": r.SingleActive, "speed": cmp.Or(r.Speed, -1),
	}
	if r.Source.ID == 0 {
		state["action"], state["registry_id"] = "push", r.Destination.ID
	}
	if r.Trigger.Type == "scheduled" {
		state["schedule"] = r.Trigger.Settings.Cron
	}
	// The same filters can be written in several ways, and the user's stays.
	if checkFilters(o.block) != nil || !sameSet(each(r.Filters, replicationFilter.meaning), each(wantedFilters(o), replicationFilter.meaning)) {
		state["filters"] = each(r.Filters, func(f replicationFilter) any { return f.attributes() })
	}
	return o.set(state)
}
