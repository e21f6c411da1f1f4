package harbor

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func systemResource() resource {
	plain := fields{
		"project_creation_restriction":   text("Who may create projects.", oneOf("adminonly", "everyone")),
		"read_only":                      flag("Refuse all pushes and deletions."),
		"robot_name_prefix":              text("Prefix of robots' names."),
		"robot_token_expiration":         number("Days that a robot lasts by default."),
		"token_expiration":               number("Minutes that a registry token lasts."),
		"session_timeout":                number("Minutes that a session in the portal lasts."),
		"notification_enable":            flag("Let webhooks be called."),
		"scanner_skip_update_pulltime":   flag("Do not count a scan as a pull."),
		"audit_log_forward_endpoint":     text("Syslog server to send audit logs to."),
		"skip_audit_log_database":        flag("Keep no copy of forwarded audit logs."),
		"disabled_audit_log_event_types": text("Events to leave out of the audit log, joined by commas."),
	}
	all := maps.Clone(plain)
	all["storage_per_project"] = size("Default quota of a project")
	all["banner_message"] = field(schema.TypeList, "A message at the top of the portal.", atMost(1), of(fields{
		"message":   text("The message. An empty one takes the banner down.", required),
		"type":      text("Style of the message.", byDefault("info"), oneOf("success", "info", "warning", "danger")),
		"closable":  flag("Let users dismiss it.", byDefault(false)),
		"from_date": text("First day to show it, as MM/DD/YYYY.", byDefault("")),
		"to_date":   text("Last day to show it, as MM/DD/YYYY.", byDefault("")),
	}))
	write := func(o op) (err error) {
		wanted := namedSettings(o, plain)
		if o.named("storage_per_project") {
			wanted["storage_per_project"] = o.bytes("storage_per_project")
		}
		if o.named("banner_message") {
			if wanted["banner_message"], err = bannerText(o.blocks("banner_message")); err != nil {
				return err
			}
		}
		return changeSettings(o, "configuration/system", wanted, nil)
	}
	return resource{
		description: "Harbor's general settings. Those that it leaves out stay as they are, and so do all when it is deleted.",
		fields:      allKept(all),
		create:      write,
		update:      write,
		delete:      keep,
		read: func(o op) error {
			s, err := o.settings()
			if err != nil {
				return err
			}
			state := s.attributes(plain)
			state["storage_per_project"] = o.toGiB("storage_per_project", s.number("storage_per_project"))
			shown := as[string](s["banner_message"].Value)
			if last, err := bannerText(o.blocks("banner_message")); err != nil || last != shown {
				state["banner_message"] = bannerBlocks(shown)
			}
			return o.set(state)
		},
	}
}
