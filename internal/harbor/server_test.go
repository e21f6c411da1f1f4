package harbor

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/internal/protocol"
)

// listed lists a type, and returns the ID of what an import by each identity reads.
func (tf *terraform) listed(name string) (ids []string, err error) {
	r := tf.new(name).resource
	err = tf.provider.List(tf.t.Context(), r, cty.EmptyObject, cty.EmptyObjectVal, func(listed protocol.State) bool {
		i := tf.new(name)
		var err error
		i.state, err = tf.provider.Import(tf.t.Context(), r, "", listed.Identity)
		must(tf.t, err)
		must(tf.t, i.refresh())
		if len(i.state.Identity) > 0 {
			tf.t.Errorf("%s would store an identity", name)
		}
		ids = append(ids, i.text("id"))
		return true
	})
	return ids, err
}

func TestEverythingButSettingsIsListed(t *testing.T) {
	for name, l := range lifecycles {
		if l.byName == "" && l.resource != "preheat_instance" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			tf := startWithTeam(t)
			tf.addBob()
			before, err := tf.listed(l.resource)
			must(t, err)
			tf.create(l.resource, l.first)
			after, err := tf.listed(l.resource)
			must(t, err)
			if added := slices.DeleteFunc(after, func(id string) bool { return slices.Contains(before, id) }); !slices.Equal(added, []string{l.id}) {
				t.Errorf("the list has gained %v, want %s", added, l.id)
			}
		})
	}
}

func TestAListIsWhatTheLoginMaySee(t *testing.T) {
	admin := startWithTeam(t)
	admin.create("robot_account", `{name: theirs, level: project, `+pullTeam+`}`)
	bob := admin.asBob()
	bob.create("project", `{name: own}`)
	bob.create("robot_account", `{name: own, level: project, permissions: [{kind: project, namespace: own, access: [{resource: repository, action: pull}]}]}`)
	if ids, err := bob.listed("robot_account"); err != nil || !slices.Equal(ids, []string{"/robots/2"}) {
		t.Errorf("got %v, %v", ids, err)
	}
	_, err := bob.listed("registry")
	wantError(t, err, "HTTP 403")
	_, err = admin.listed("config_system")
	wantError(t, err, "cannot be listed")

	// Harbor would answer with the public projects.
	admin.change("PUT", "/users/2/password", `{new_password: Changed123}`)
	_, err = bob.listed("project")
	wantError(t, err, "refused the credentials")
}
