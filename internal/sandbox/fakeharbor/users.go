package fakeharbor

import (
	"cmp"
	"net/http"
	"net/mail"
	"strings"
	"unicode"
)

const passwordRule = "must be 8-128, inclusively, characters long with at least 1 uppercase letter, 1 lowercase letter and 1 number"

type user struct {
	ID          int    `json:"user_id"`
	Name        string `json:"username"`
	Email       string `json:"email,omitempty"`
	RealName    string `json:"realname"`
	Comment     string `json:"comment,omitempty"`
	Admin       bool   `json:"sysadmin_flag"`
	AdminInAuth bool   `json:"admin_role_in_auth"`
	times

	password string
}

type userRequest struct {
	user
	Password    string `json:"password"`
	OldPassword string `json:"old_password"`
	NewPassword string `json:"new_password"`
}

func strong(password string) bool {
	return len(password) >= 8 && len(password) <= 128 && strings.ContainsFunc(password, unicode.IsUpper) &&
		strings.ContainsFunc(password, unicode.IsLower) && strings.ContainsFunc(password, unicode.IsDigit)
}

func checkPassword(password string) error {
	if !strong(password) {
		return invalid("the password or secret " + passwordRule)
	}
	return nil
}

func (u *user) checkProfile() error {
	if u.Email == "" {
		return invalid("email can't be empty")
	}
	if _, err := mail.ParseAddress(u.Email); err != nil {
		return invalid("email with illegal format")
	}
	if u.RealName == "" || len(u.RealName) > 255 {
		return invalid("realname with illegal length")
	}
	if len(u.Comment) > 30 {
		return invalid("comment with illegal length")
	}
	return nil
}

func (s *Server) checkUnique(u *user) error {
	for _, other := range s.users.rows {
		if other.ID != u.ID && (other.Name == u.Name || other.Email == u.Email) {
			return conflict("user %s or email %s already exists", u.Name, u.Email)
		}
	}
	return nil
}

func (s *Server) userRoutes() {
	change := func(h func(*call, *user, userRequest) error) handler {
		return system("user", s.users.with(func(c *call, u *user) (any, error) {
			var req userRequest
			if err := c.decode("profile", &req); err != nil {
				return nil, err
			}
			return nil, h(c, u, req)
		}))
	}
	s.route("GET /users", system("user", s.listUsers))
	s.route("POST /users", system("user", s.createUser))
	s.route("GET /users/current", loggedIn(func(c *call) (any, error) {
		if c.who.user == nil {
			return nil, refuse(http.StatusPreconditionFailed, "get current user not available for security context: robot")
		}
		return c.who.user, nil
	}))
	s.route("GET /users/search", loggedIn(func(c *call) (any, error) {
		var found []map[string]any
		for _, u := range s.users.where(func(u *user) bool { return u.ID != 1 && matches("~"+c.param("username"), u.Name) }) {
			found = append(found, map[string]any{"user_id": u.ID, "username": u.Name})
		}
		return page(c, found)
	}))
	s.route("GET /users/{id}", system("user", s.users.show))
	s.route("PUT /users/{id}", change(s.updateProfile))
	s.route("PUT /users/{id}/password", change(updatePassword))
	s.route("PUT /users/{id}/sysadmin", change(func(_ *call, u *user, req userRequest) error {
		u.Admin = req.Admin
		return nil
	}))
	s.route("DELETE /users/{id}", system("user", s.users.with(func(c *call, u *user) (any, error) {
		if u.ID == 1 || u == c.who.user {
			return nil, refuse(http.StatusForbidden, "User with ID %d cannot be deleted", u.ID)
		}
		s.removeMemberships("u", u.ID)
		return s.users.discard(c)
	})))
}

// listUsers leaves out the built-in administrator, as Harbor does.
func (s *Server) listUsers(c *call) (any, error) {
	terms, err := c.terms()
	if err != nil {
		return nil, err
	}
	return page(c, s.users.where(func(u *user) bool {
		return u.ID != 1 && matches(terms["username"], u.Name) && matches(terms["email"], u.Email)
	}))
}

// createUser ignores sysadmin_flag, as Harbor does.
func (s *Server) createUser(c *call) (any, error) {
	var req userRequest
	if err := c.decode("userReq", &req); err != nil {
		return nil, err
	}
	if mode := s.settings["auth_mode"]; mode != "db_auth" {
		return nil, refuse(http.StatusForbidden, "creating local user is not allowed under auth mode: %s", mode)
	}
	if req.Name == "" || len(req.Name) > 255 || strings.ContainsAny(req.Name, `,"~#%$`) {
		return nil, invalid("username with illegal length or characters")
	}
	u := &user{Name: req.Name, Email: req.Email, RealName: req.RealName, Comment: req.Comment, password: req.Password, times: now()}
	if err := cmp.Or(checkPassword(u.password), u.checkProfile(), s.checkUnique(u)); err != nil {
		return nil, err
	}
	u.ID = s.users.add(u.Name, u)
	return c.created(u.ID)
}

func (s *Server) updateProfile(_ *call, u *user, req userRequest) error {
	next := *u
	next.Email, next.RealName, next.Comment, next.times = req.Email, req.RealName, req.Comment, u.touched()
	if err := cmp.Or(next.checkProfile(), s.checkUnique(&next)); err != nil {
		return err
	}
	*u = next
	return nil
}

func updatePassword(c *call, u *user, req userRequest) error {
	if u == c.who.user && req.OldPassword != u.password {
		return refuse(http.StatusForbidden, "Current password is incorrect")
	}
	if err := checkPassword(req.NewPassword); err != nil {
		return err
	}
	if req.NewPassword == u.password {
		return invalid("New password is identical to old password")
	}
	u.password = req.NewPassword
	return nil
}
