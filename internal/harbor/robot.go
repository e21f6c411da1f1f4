package harbor

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

type robot struct {
	ID          int          `json:"id,omitempty"`
	Name        string       `json:"name"`
	Description string       `json:"description"`
	Level       string       `json:"level"`
	Disable     bool         `json:"disable"`
	Duration    int          `json:"duration"`
	ExpiresAt   int64        `json:"expires_at,omitempty"`
	Permissions []permission `json:"permissions"`
	Secret      string       `json:"secret,omitempty"`
}

type permission struct {
	Kind      string   `json:"kind"`
	Namespace string   `json:"namespace"`
	Access    []access `json:"access"`
}

type access struct {
	Resource string `json:"resource"`
	Action   string `json:"action"`
	Effect   string `json:"effect,omitempty"`
}

func (r robot) attributes() values {
	return values{"description": r.Description, "level": r.Level, "disable": r.Disable, "duration": r.Duration}
}

// expiry returns when the robot expires, and whether it can log in now.
func (r robot) expiry(now time.Time) (at, status string) {
	if r.ExpiresAt > 0 {
		at = time.Unix(r.ExpiresAt, 0).UTC().Format(time.RFC3339)
	}
	switch {
	case r.ExpiresAt > 0 && r.ExpiresAt <= now.Unix():
		return at, "expired"
	case r.Disable:
		return at, "disabled"
	}
	return at, "active"
}

const lowerCaseName = `[a-z0-9]+(?:[._-][a-z0-9]+)*`

var (
	robotName = regexp.MustCompile(`^` + lowerCaseName + `$`)
	// unprefixed is a robot's name, perhaps after its project's.
	unprefixed = regexp.MustCompile(`^(?:` + lowerCaseName + `\+)?` + lowerCaseName + `$`)
)

// checkRobotName stops a create, and above all a replacement, that Harbor would refuse.
func checkRobotName(_ api, d *schema.ResourceDiff) error {
	if name := as[string](d.Get("name")); d.HasChange("name") && !robotName.MatchString(name) {
		return fmt.Errorf("a robot cannot be made with the name %q; write it in lower case, and drop the prefix and the project that Harbor puts before it", name)
	}
	return nil
}

func robotResource() resource {
	return resource{
		description: "An account for automation, in one project or across the system.",
		path:        "/robots/{id}",
		fields: withSecret(fields{
			"name":        text("Name of the robot, in lower case and with no prefix.", required, immutable),
			"level":       text("Whether the robot belongs to the system or to one project.", required, immutable, oneOf("system", "project")),
			"description": text("A note on the robot."),
			"disable":     flag("Refuse the robot's logins.", byDefault(false), kept),
			"duration":    number("Days from its creation until the robot expires, or -1 for never.", byDefault(-1), kept),
			"full_name":   text("Name to log in with.", output),
			"expires_at":  text("When the robot expires, in RFC 3339. Empty if it never does.", output),
			"status":      text("active, disabled or expired. A longer duration revives an expired robot.", output),
			"robot_id":    text("Number of the robot.", output),
			"permissions": field(schema.TypeSet, "What the robot may do. A project's robot has exactly one.", required, of(fields{
				"kind":      text("Whether these are permissions in a project or on the system.", required, oneOf("project", "system")),
				"namespace": text("Name of the project, * for all projects, or / for the system.", required),
				"access": field(schema.TypeSet, "The permitted actions.", required, of(fields{
					"resource": text("What is acted on, such as repository.", required),
					"action":   text("The action, such as pull or push.", required),
					"effect":   text("Whether to allow or deny it. By default, allow.", oneOf("", "allow", "deny")),
				})),
			})),
		}, "secret", "Secret to log in with. By default Harbor generates one.", computed),
		find:        findRobot,
		checkChange: checkRobotName,
		create:      createRobot,
		read:        readRobot,
		update: func(o op) error {
			if o.d.HasChanges("description", "disable", "duration", "permissions") {
				if err := o.put(o.id(), robotBody(o, o.text("full_name"))); err != nil {
					return err
				}
			}
			return setRobotSecret(o)
		},
	}
}

// robotsOf lists a project's robots, or the system's for project 0.
func (a api) robotsOf(project int) ([]robot, error) {
	if project == 0 {
		return list[robot](a, "/robots", nil)
	}
	return list[robot](a, "/robots", url.Values{"q": {fmt.Sprintf("Level=project,ProjectID=%d", project)}})
}

// findRobot takes the name of a system robot, or project+name, with or without the prefix.
func findRobot(o op, _ int, name string) (string, error) {
	// With a prefix such as bot-, the name bot-ci could be a robot's own, and so it never stands for ci.
	if !unprefixed.MatchString(name) {
		prefix, err := o.prefix()
		if err != nil {
			return "", err
		}
		name = strings.TrimPrefix(name, prefix)
	}
	projectName, short, inProject := strings.Cut(name, "+")
	if !inProject {
		query := where("name", name)
		if len(query) == 0 {
			return "", errGone // No robot has such a name.
		}
		r, err := first(o.api, "/robots", query, func(r robot) bool { return strings.HasSuffix(r.Name, name) })
		if err != nil {
			return "", err
		}
		return pathTo("/robots", r.ID), o.set(values{"name": name})
	}
	p, err := o.projectNamed(projectName)
	if err != nil {
		return "", err
	}
	robots, err := o.robotsOf(p.ID)
	for _, r := range robots {
		if strings.HasSuffix(r.Name, "+"+short) {
			return pathTo("/robots", r.ID), nil
		}
	}
	return "", cmp.Or(err, errGone)
}

func robotBody(o op, name string) robot {
	return robot{
		Name: name, Level: o.text("level"), Description: o.text("description"),
		Disable: o.flag("disable"), Duration: o.number("duration"), Permissions: wantedPermissions(o),
	}
}

// wantedPermissions skips the empty items that the SDK leaves in a changed set of sets.
func wantedPermissions(o op) []permission {
	var permissions []permission
	for _, b := range o.blocks("permissions") {
		p := permission{Kind: b.text("kind"), Namespace: b.text("namespace")}
		for _, a := range b.blocks("access") {
			if a.text("action") != "" {
				p.Access = append(p.Access, access{a.text("resource"), a.text("action"), a.text("effect")})
			}
		}
		if p.Kind != "" {
			permissions = append(permissions, p)
		}
	}
	return permissions
}

func grants(permissions []permission) []string {
	var all []string
	for _, p := range permissions {
		for _, a := range p.Access {
			all = append(all, fmt.Sprintf("%q", []string{p.Kind, p.Namespace, a.Resource, a.Action, cmp.Or(a.Effect, "allow")}))
		}
	}
	return all
}

func createRobot(o op) error {
	var created robot
	if err := o.post("/robots", robotBody(o, o.text("name")), &created); err != nil {
		return err
	}
	// Harbor always generates a secret. Until the user's replaces it, that is the robot's.
	_, given := o.secret("secret")
	err := setRobotSecret(o)
	if err != nil || !given {
		return errors.Join(err, o.set(values{"secret": created.Secret, "secret_wo_version": nil, "full_name": created.Name}))
	}
	return nil
}

func setRobotSecret(o op) error {
	secret, changed := o.secret("secret")
	if !changed {
		return nil
	}
	if _, err := o.do(http.MethodPatch, o.id(), values{"secret": secret}, nil); err != nil {
		return err
	}
	if o.text("secret") != secret { // A write-only secret has replaced the one in the state.
		return o.set(values{"secret": ""})
	}
	return nil
}

func readRobot(o op) error {
	var r robot
	if err := o.get(o.id(), &r); err != nil {
		return err
	}
	state := r.attributes()
	state["full_name"], state["robot_id"] = r.Name, strconv.Itoa(r.ID)
	state["expires_at"], state["status"] = r.expiry(time.Now())
	if o.text("name") == "" {
		name, err := o.shortName(r)
		if err != nil {
			return err
		}
		state["name"] = name
	}
	if !sameSet(grants(r.Permissions), grants(wantedPermissions(o))) {
		state["permissions"] = each(r.Permissions, func(p permission) any {
			return values{"kind": p.Kind, "namespace": p.Namespace, "access": each(p.Access, func(a access) any {
				return values{"resource": a.Resource, "action": a.Action, "effect": a.Effect}
			})}
		})
	}
	return o.set(state)
}

// shortName removes the prefix, which Harbor's settings define.
func (a api) shortName(r robot) (string, error) {
	if r.Level == "project" {
		return r.Name[strings.LastIndex(r.Name, "+")+1:], nil
	}
	prefix, err := a.prefix()
	return strings.TrimPrefix(r.Name, prefix), err
}

func (a api) prefix() (string, error) {
	if a.robotPrefix != "" {
		return a.robotPrefix, nil
	}
	current, err := a.settings()
	if err != nil && !refused(err, http.StatusForbidden) {
		return "", err
	}
	return cmp.Or(as[string](current["robot_name_prefix"].Value), "robot$"), nil
}
