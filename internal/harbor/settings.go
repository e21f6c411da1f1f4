package harbor

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

const settingsPath = "/configurations"

// settings are the system's, by Harbor's key.
type settings map[string]struct{ Value any }

func (a api) settings() (settings, error) {
	var s settings
	err := a.get(settingsPath, &s)
	return s, err
}

func (s settings) number(key string) int64 { return int64(as[float64](s[key].Value)) }

// settingKeys has the arguments whose key in Harbor is not their name.
var settingKeys = aliases(map[string]string{
	"robot_token_expiration": "robot_token_duration",
	"ldap_group_filter":      "ldap_group_search_filter",
	"ldap_group_gid":         "ldap_group_attribute_name",
	"ldap_group_membership":  "ldap_group_membership_attribute",
	"ldap_group_scope":       "ldap_group_search_scope",
})

// namedSettings returns the arguments that the config has, of those that need no conversion.
func namedSettings(o op, plain fields) values {
	wanted := values{}
	for name := range plain {
		if o.named(name) {
			wanted[name] = o.attribute(name)
		}
	}
	return wanted
}

// changeSettings sends the arguments that differ from Harbor's settings, with
// the secrets, which Harbor never shows. It refuses some of its own values, such
// as an empty ldap_url, and contacts the audit endpoint whenever that is sent.
func changeSettings(o op, id string, wanted, secrets values) error {
	current, err := o.settings()
	if err != nil {
		return err
	}
	body := values{}
	maps.Copy(body, secrets)
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		setting, ok := current[settingKeys(name)]
		if number, isNumber := setting.Value.(float64); isNumber {
			setting.Value = int64(number)
		}
		switch value := wanted[name]; {
		case !ok && !reflect.ValueOf(value).IsZero():
			return fmt.Errorf("this version of Harbor lacks the setting %q and would ignore it; remove the argument", name)
		case ok && fmt.Sprint(setting.Value) != fmt.Sprint(value):
			body[settingKeys(name)] = value
		}
	}
	if len(body) == 0 {
		o.d.SetId(id)
		return nil
	}
	return o.putSettings(id, settingsPath, body)
}

// attributes skips the settings that an older Harbor lacks.
func (s settings) attributes(plain fields) values {
	state := values{}
	for name := range plain {
		if setting, ok := s[settingKeys(name)]; ok {
			state[name] = setting.Value
		}
	}
	return state
}

// keep is the deletion of settings. They cannot be absent, and to reset them
// could open the system up or lock its users out.
func keep(op) error { return nil }

type banner struct {
	Closable bool   `json:"closable"`
	Message  string `json:"message"`
	Type     string `json:"type"`
	From     string `json:"fromDate"`
	To       string `json:"toDate"`
}

// bannerText is empty for an empty message, which takes the banner down.
func bannerText(blocks []block) (string, error) {
	if len(blocks) == 0 || blocks[0].text("message") == "" {
		return "", nil
	}
	b := blocks[0]
	data, err := json.Marshal(banner{b.flag("closable"), b.text("message"), b.text("type"), b.text("from_date"), b.text("to_date")})
	return string(data), err
}

func bannerBlocks(text string) []any {
	if text == "" {
		return nil
	}
	var b banner
	if json.Unmarshal([]byte(text), &b) != nil { // Harbor stores any string.
		b.Message = text
	}
	return []any{values{"closable": b.Closable, "message": b.Message, "type": b.Type, "from_date": b.From, "to_date": b.To}}
}
