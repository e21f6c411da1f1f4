// Package soak_test keeps editing many resources on the three providers while
// calls fail and processes are killed, and then compares each cloud's own
// listing with the cluster. With no flags it runs one short round.
package soak_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/terrakind/terrakind/internal/sandbox/fakeazure"
	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/faults"
	"github.com/terrakind/terrakind/test/harness"
)

var (
	seed      = flag.Uint64("seed", 1, "picks the edits, the deletes and the failing calls")
	kills     = flag.Int("kills", 5, "the number of rounds, each of which ends in a kill")
	resources = flag.Int("resources", 15, "the least number of resources at a time")
)

func TestMain(m *testing.M) { harness.Main(m) }

// A cloud is one provider with its emulator.
type cloud struct {
	*harness.Env
	// spare is a second replica with no leader, which runs during some rounds.
	provider, spare *harness.Provider
	// elsewhere is the rivals' namespace.
	elsewhere string
	console   faults.Console
	weather   *weather
	family    *kind
	list      func(*cloud) []item
}

type soak struct {
	t      *testing.T
	random *rand.Rand
	clouds []*cloud
	// all has every resource that was ever applied, and secrets every secret that was ever used.
	all     []*resource
	secrets []string
	// shown has each status and spec that a resource was seen with, and which one it was.
	shown map[string]string

	rivals []*rival
	person person

	edits, deletes, quickDeletes, copies, overlaps, pluginKills, killsInWrites int
}

func TestSoak(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("finds plugins through /proc")
	}
	s := newSoak(t)
	for len(s.all) < *resources {
		for _, c := range s.clouds {
			s.add(c, c.family, nil)
		}
	}
	population := len(s.all)
	for round := range *kills {
		s.round(round)
	}
	calls, failed := 0, 0
	for _, c := range s.clouds {
		all, some := c.weather.clear()
		calls, failed = calls+all, failed+some
	}

	found := s.settle()
	if len(found) == 0 {
		// A short run may have ended before anything was ready to be contested.
		for _, c := range s.clouds {
			s.contest(c, s.look())
		}
		found = s.settle()
	}
	fmt.Printf("\nseed %d: %d resources at a time, %d in all, %d edits, %d deletes\n", *seed, population, len(s.all), s.edits, s.deletes)
	fmt.Printf("%d deletes within a second, %d copies, %d rivals, %d rounds with two replicas\n", s.quickDeletes, s.copies, len(s.rivals), s.overlaps)
	fmt.Printf("%d kills (%d of a plugin, %d during a write), %d of %d calls failed\n%s%s\n", *kills, s.pluginKills, s.killsInWrites, failed, calls, &s.person, found)
	if len(found) > 0 {
		t.FailNow()
	}
	s.proveTheComparison()

	s.deleteEverything()
	if left := s.settle(); len(left) > 0 {
		t.Fatalf("after deleting everything:\n%s", left)
	}
	fmt.Println("Deleting everything left nothing in the clouds or the cluster.")
}

func newSoak(t *testing.T) *soak {
	s := &soak{
		t: t, random: rand.New(rand.NewPCG(*seed, 0)), shown: map[string]string{},
		person:  person{done: map[string]int{}, answered: map[string]bool{}},
		secrets: []string{"sandbox-secret-key", fakeazure.ClientSecret, fakeharbor.AdminPassword},
		clouds: []*cloud{
			{Env: harness.AWS(t), family: &vpc, list: listAWS},
			{Env: harness.Azure(t, fakeazure.New()), family: &resourceGroup, list: listAzure},
			{Env: harness.Harbor(t, fakeharbor.New()), family: &project, list: listHarbor},
		},
	}
	for i, c := range s.clouds {
		c.console = faults.NewConsole(t, c.Cloud)
		c.weather = newWeather(c.Cloud, rand.New(rand.NewPCG(*seed, uint64(i+1))))
		for _, k := range c.family.withChildren() {
			c.Install(k.apiVersion(c), k.name)
		}
		c.elsewhere = harness.New(t).Namespace
		harness.Check(t, c.Kube.Configure(t.Context(), c.Cloud, "ProviderConfig", c.elsewhere, "credentials"))
		// No poll comes to the rescue of a wake-up that was lost. A sync only removes the state that a kill has left.
		flags := []string{"--poll=24h", "--sync=10s", "--watch-namespace=" + c.elsewhere}
		c.spare = c.StartProvider(flags...)
		c.spare.Stop()
		c.provider = c.StartProvider(flags...)
	}
	return s
}

// victims take turns. Harbor's provider is linked, so it has no plugin.
var victims = []struct {
	cloud  int
	plugin bool
}{{2, false}, {0, true}, {1, true}, {0, false}, {1, false}}

// round changes some resources, and kills a process in the middle of one of the writes that follow.
func (s *soak) round(number int) {
	victim := victims[number%len(victims)]
	c := s.clouds[victim.cloud]
	overlap := !victim.plugin && number%2 == 0
	if overlap {
		s.overlaps++
		c.spare.Start()
	}
	s.deleteQuickly(s.clouds[s.random.IntN(len(s.clouds))])
	caught := c.weather.catchWrite(s.random.IntN(3), s.random.IntN(2) == 0)
	for range 4 {
		s.change(c)
	}
	for range 2 {
		s.change(s.clouds[s.random.IntN(len(s.clouds))])
	}
	select {
	case <-caught:
		s.killsInWrites++
	case <-time.After(30 * time.Second):
	}
	c.weather.catchNothing()
	if victim.plugin {
		c.provider.KillPlugins()
		s.pluginKills++
	} else {
		c.provider.Kill()
	}
	if !victim.plugin {
		c.provider.Start()
	}
	if overlap {
		c.spare.Kill()
	}
	c.weather.noteKill()
	objects := s.look()
	s.attend(objects)
	if number%2 == 0 {
		s.contest(s.clouds[s.random.IntN(len(s.clouds))], objects)
	}
	s.t.Logf("round %d: killed %s, with %d of %d resources ready", number+1, c.Cloud.Name, objects.ready(), len(s.live(nil)))
}

// settle compares until all is well, or nothing has got better for a long time.
func (s *soak) settle() findings {
	const patience = 6 * time.Minute
	fewest, deadline := len(s.all)+1, time.Now().Add(patience)
	for shown := ""; ; time.Sleep(2 * time.Second) {
		cluster := s.look()
		s.attend(cluster)
		// Listing the clouds is costly, and proves little while the cluster knows that there is work left.
		open := s.unfinished(cluster)
		if open < fewest {
			fewest, deadline = open, time.Now().Add(patience)
		}
		if late := time.Now().After(deadline); open == 0 || late {
			found := s.compare(cluster)
			if len(found) == 0 || late {
				return found
			}
			if text := found.String(); text != shown {
				shown = text
				s.t.Logf("waiting for these to go:\n%s", text)
			}
		}
	}
}
