package harbor

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

const scanSchedule = "/system/scanAll/schedule"

// A job is one of the system's scheduled jobs. Its ID is its path.
type job struct {
	path string
	// when is the argument that holds the schedule.
	when string
	// parameters, if set, puts the arguments into the job's parameters, and attributes reads them back.
	parameters func(o op, into values)
	attributes func(parameters values) values
}

type jobState struct {
	Schedule   struct{ Type, Cron string }
	Parameters string `json:"job_parameters"`
}

func (j job) resource(description string, f fields) resource {
	f[j.when] = text("When to run: "+scheduleForms+".", required, asSchedule())
	return resource{description: description, fields: f, create: j.write, update: j.write, read: j.read, delete: j.stop}
}

// current returns the job's cron, which is empty if it has no schedule, and its parameters.
func (j job) current(o op) (cron string, parameters values, err error) {
	var state jobState
	if err := o.get(j.path, &state); err != nil { // With no schedule, Harbor answers 200 and no body.
		return "", nil, err
	}
	if err := json.Unmarshal([]byte(cmp.Or(state.Parameters, "{}")), &parameters); err != nil {
		return "", nil, fmt.Errorf("reading the parameters of %q: %w", j.path, err)
	}
	return state.Schedule.Cron, parameters, nil
}

// schedule sends back the parameters that the config lacks, such as dry_run, since Harbor replaces them all.
func (j job) schedule(o op, scheduleType, cron string) error {
	was, current, err := j.current(o)
	if err != nil {
		return err
	}
	body := values{"schedule": values{"type": scheduleType, "cron": cron}}
	if j.parameters != nil {
		parameters := values{}
		maps.Copy(parameters, current)
		j.parameters(o, parameters)
		body["parameters"] = parameters
	}
	method := http.MethodPut
	if was == "" && cron != "" {
		method = http.MethodPost
	}
	_, err = o.do(method, j.path, body, nil)
	return err
}

func (j job) write(o op) error {
	cron := toCron(o.text(j.when))
	if err := j.schedule(o, scheduleName(cron, "Custom"), cron); err != nil {
		return err
	}
	o.d.SetId(j.path)
	return nil
}

func (j job) stop(o op) error { return j.schedule(o, "None", "") }

func (j job) read(o op) error {
	cron, parameters, err := j.current(o)
	if err != nil || cron == "" {
		return cmp.Or(err, errGone)
	}
	state := values{}
	if j.attributes != nil {
		state = j.attributes(parameters)
	}
	state[j.when] = scheduleName(cron, cron)
	return o.set(state)
}

func garbageCollectionResource() resource {
	return job{
		path: "/system/gc/schedule", when: "schedule",
		parameters: func(o op, p values) {
			for _, name := range []string{"delete_untagged", "workers"} {
				if o.named(name) || p[name] == nil {
					p[name] = o.attribute(name)
				}
			}
		},
		attributes: func(p values) values {
			return values{"delete_untagged": as[bool](p["delete_untagged"]), "workers": max(int(as[float64](p["workers"])), 1)}
		},
	}.resource("The schedule on which Harbor frees the storage of deleted artifacts.", fields{
		"delete_untagged": flag("Delete artifacts that have no tag.", kept),
		"workers":         number("How many workers share the job.", byDefault(1), kept, between(1, 10)),
	})
}

func withoutSpaces(s string) string { return strings.Join(strings.Fields(s), "") }

// checkOperations refuses those that Harbor would store and never purge.
func checkOperations(operations string) error {
	for operation := range strings.SplitSeq(withoutSpaces(strings.ToLower(operations)), ",") {
		if !slices.Contains([]string{"", "create", "delete", "pull"}, operation) {
			return fmt.Errorf("has %q, and Harbor purges only create, delete and pull; name other events in include_event_types", operation)
		}
	}
	return nil
}

func auditPurgeResource() resource {
	f := fields{
		"audit_retention_hour": number("Hours to keep audit logs.", required),
		"include_event_types":  text("Events to purge, joined by commas, such as create_artifact,delete_artifact.", spelled(withoutSpaces)),
		"include_operations":   text("Operations on artifacts to purge, as before Harbor 2.13: any of create, delete and pull.", validText(checkOperations)),
	}
	f["include_event_types"].ExactlyOneOf = []string{"include_event_types", "include_operations"}
	return job{
		path: "/system/purgeaudit/schedule", when: "schedule",
		parameters: func(o op, p values) {
			// Harbor would skip an event type that has a space before it.
			p["audit_retention_hour"], p["include_event_types"] = o.number("audit_retention_hour"), withoutSpaces(o.text("include_event_types"))
			delete(p, "include_operations")
			if operations := o.text("include_operations"); operations != "" {
				events := each(strings.Split(withoutSpaces(strings.ToLower(operations)), ","), func(s string) string { return s + "_artifact" })
				p["include_operations"], p["include_event_types"] = operations, strings.Join(events, ",")
			}
		},
		attributes: func(p values) values {
			state := values{"audit_retention_hour": p["audit_retention_hour"], "include_operations": p["include_operations"], "include_event_types": nil}
			if as[string](p["include_operations"]) == "" {
				state["include_event_types"] = p["include_event_types"]
			}
			return state
		},
	}.resource("The schedule on which Harbor deletes old audit logs.", f)
}

func tasksResource() resource {
	return job{path: scanSchedule, when: "vulnerability_scan_policy"}.
		resource("The schedule on which Harbor scans all artifacts. Interrogation services set the same one.", fields{})
}

func interrogationResource() resource {
	scan := job{path: scanSchedule, when: "vulnerability_scan_policy"}
	r := scan.resource("The schedule on which Harbor scans all artifacts, and its default scanner.", fields{
		"default_scanner": text("Name of the scanner to make the default.", spelled(strings.ToLower)),
	})
	r.create = func(o op) error {
		if name := o.text("default_scanner"); name != "" {
			if err := o.makeDefaultScanner(name); err != nil {
				return err
			}
		}
		return scan.write(o)
	}
	r.update = r.create
	r.read = func(o op) error {
		if err := scan.read(o); err != nil || o.text("default_scanner") == "" {
			return err
		}
		s, err := first(o.api, "/scanners", nil, func(s scanner) bool { return s.Default })
		if err != nil && !errors.Is(err, errGone) {
			return err
		}
		return o.set(values{"default_scanner": s.Name})
	}
	return r
}
