package harness

import (
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
)

// A HarborEnv is an Env with the fake Harbor behind it, for tests of what all providers share.
type HarborEnv struct {
	*Env
	T    *testing.T
	Fake *fakeharbor.Server
}

// OwnHarbor makes a test parallel, and gives it a namespace and an empty Harbor.
func OwnHarbor(t *testing.T) HarborEnv {
	t.Helper()
	t.Parallel()
	return HarborEnv{T: t, Fake: fakeharbor.New()}.Neighbour()
}

// Neighbour is another namespace on the same Harbor.
func (e HarborEnv) Neighbour() HarborEnv {
	e.T.Helper()
	e.Env = Harbor(e.T, e.Fake)
	return e
}
