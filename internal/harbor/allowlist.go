package harbor

type allowlist struct {
	Items     []cve  `json:"items"`
	ExpiresAt int    `json:"expires_at,omitempty"`
	Created   string `json:"creation_time,omitempty"`
	Updated   string `json:"update_time,omitempty"`
}

type cve struct {
	ID string `json:"cve_id"`
}

func newAllowlist(ids []string) allowlist {
	return allowlist{Items: each(ids, func(id string) cve { return cve{id} })}
}

func (l allowlist) ids() []string { return each(l.Items, func(c cve) string { return c.ID }) }

func securityResource() resource {
	const path = "/system/CVEAllowlist"
	write := func(o op) error {
		body := newAllowlist(o.texts("cve_allowlist"))
		body.ExpiresAt = o.number("expires_at")
		if !o.named("expires_at") { // A PUT without the expiry would make the list last for ever.
			var current allowlist
			if err := o.get(path, &current); err != nil {
				return err
			}
			body.ExpiresAt = current.ExpiresAt
		}
		return o.putSettings(path, path, body)
	}
	return resource{
		description: "The CVEs that all projects ignore. Deleting it empties the list.",
		fields: fields{
			"cve_allowlist": texts("CVEs to ignore.", required),
			"expires_at":    number("When the list stops counting, in seconds since 1970, or 0 for never.", kept),
			"creation_time": text("When the list was made.", output),
			"update_time":   text("When the list was last changed.", output),
		},
		create: write,
		update: write,
		read: func(o op) error {
			var l allowlist
			if err := o.get(path, &l); err != nil {
				return err
			}
			return o.set(values{"cve_allowlist": l.ids(), "expires_at": l.ExpiresAt, "creation_time": l.Created, "update_time": l.Updated})
		},
		delete: func(o op) error { return o.put(path, newAllowlist(nil)) },
	}
}
