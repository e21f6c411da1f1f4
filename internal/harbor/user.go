package harbor

import (
	"errors"
	"net/http"
	"slices"
)

type user struct {
	ID       int    `json:"user_id"`
	Name     string `json:"username"`
	FullName string `json:"realname"`
	Email    string `json:"email"`
	Comment  string `json:"comment"`
	Admin    bool   `json:"sysadmin_flag"`
}

func (u user) attributes() values {
	return values{"username": u.Name, "full_name": u.FullName, "email": u.Email, "comment": u.Comment, "admin": u.Admin}
}

func userResource() resource {
	return resource{
		description: "A user in Harbor's own database.",
		path:        "/users/{id}",
		fields: withSecret(fields{
			"username":  text("Name to log in with.", required, immutable),
			"full_name": text("The user's full name.", required),
			"email":     text("The user's email address.", required),
			"comment":   text("A note of up to 30 characters."),
			"admin":     flag("Make the user a system administrator.", byDefault(false)),
		}, "password", "Password of 8 to 128 characters, with an upper-case letter, a lower-case letter and a digit."),
		find: findUser,
		create: func(o op) error {
			body := profile(o)
			body["username"] = o.text("username")
			body["password"], _ = o.secret("password")
			if err := o.post("/users", body, nil); err != nil {
				return err
			}
			return setAdmin(o)
		},
		read: func(o op) error {
			var u user
			if err := o.get(o.id(), &u); err != nil {
				return err
			}
			return o.set(u.attributes())
		},
		update: updateUser,
	}
}

func findUser(o op, _ int, name string) (string, error) {
	u, err := first(o.api, "/users", where("username", name), func(u user) bool { return u.Name == name })
	// Harbor's list leaves out its first administrator, whose name is fixed.
	if errors.Is(err, errGone) && name == "admin" {
		return "/users/1", nil
	}
	return pathTo("/users", u.ID), err
}

func profile(o op) values {
	return values{"realname": o.text("full_name"), "email": o.text("email"), "comment": o.text("comment")}
}

// setAdmin is a call of its own, because Harbor ignores the flag everywhere else.
func setAdmin(o op) error {
	if !o.d.HasChange("admin") {
		return nil
	}
	return o.put(o.id()+"/sysadmin", values{"sysadmin_flag": o.flag("admin")})
}

func updateUser(o op) error {
	if o.d.HasChanges("full_name", "email", "comment") {
		if err := o.put(o.id(), profile(o)); err != nil {
			return err
		}
	}
	if err := setAdmin(o); err != nil {
		return err
	}
	if password, changed := o.secret("password"); changed {
		return setPassword(o, password)
	}
	return nil
}

func setPassword(o op, password string) error {
	self, err := o.currentUser()
	if err != nil {
		return err
	}
	own := self == numberOf(o.id())
	// Users who change their own must give the one that they have. The state may not know it, or may be behind Harbor.
	candidates := []string{""}
	if own {
		last, _ := o.d.GetChange("password")
		candidates = slices.Compact([]string{o.as.password, as[string](last), password})
	}
	for _, old := range candidates {
		if err = o.put(o.id()+"/password", values{"old_password": old, "new_password": password}); !refused(err, http.StatusForbidden) {
			break
		}
	}
	if err != nil && !refusedWith(err, http.StatusBadRequest, "identical to old password") {
		return err
	}
	if own {
		o.as.password = password
	}
	return nil
}
