package fakeharbor

import "fmt"

type immutabilityRule struct {
	ID int `json:"id"`
	rule
}

func (r *immutabilityRule) key() string { return fmt.Sprint(r.Scope, r.Tags) }

// There is no GET of one rule.
func (s *Server) immutabilityRoutes() {
	const path = " /projects/{project}/immutabletagrules"
	s.route("GET"+path, s.evenIfDeleted(func(c *call, p *project) (any, error) { return page(c, p.rules.where(nil)) }))
	s.route("POST"+path, s.evenIfDeleted(func(c *call, p *project) (any, error) {
		r := &immutabilityRule{}
		if err := c.decode("ImmutableRule", r); err != nil {
			return nil, err
		}
		if p.rules.named(r.key()) != nil {
			return nil, conflict("immutable rule already exists")
		}
		r.Disabled = false // Harbor ignores it here.
		r.ID = p.rules.add(r.key(), r)
		return c.created(r.ID)
	}))
	s.route("PUT"+path+"/{id}", s.evenIfDeleted(func(c *call, p *project) (any, error) {
		return p.rules.with(func(c *call, old *immutabilityRule) (any, error) { return nil, updateRule(c, p, old) })(c)
	}))
	s.route("DELETE"+path+"/{id}", s.evenIfDeleted(func(c *call, p *project) (any, error) { return p.rules.destroy(c) }))
}

// updateRule either switches a rule on or off, or edits it. Harbor never does both.
func updateRule(c *call, p *project, old *immutabilityRule) error {
	r := &immutabilityRule{}
	switch err := c.decode("ImmutableRule", r); {
	case err != nil:
		return err
	case r.Disabled != old.Disabled:
		old.Disabled = r.Disabled
	case p.rules.taken(r.key(), old.ID):
		return conflict("immutable rule already exists")
	default:
		r.ID = old.ID
		p.rules.put(r.ID, r.key(), r)
	}
	return nil
}
