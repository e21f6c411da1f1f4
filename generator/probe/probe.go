package probe

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"

	tfjson "github.com/hashicorp/terraform-json"
	"golang.org/x/sync/errgroup"

	"github.com/terrakind/terrakind/internal/protocol"
)

// maxFields is the size above which only a resource's top level is probed. Such
// resources unroll a recursive rule language, and take long to validate even once.
const maxFields = 1500

// Each question about a block carries the whole resource. Of one with more than
// manyBlocks, such as a Kubernetes workload, only the outermost fullBlocks get every question.
const manyBlocks, fullBlocks = 180, 12

// maxInstances bounds the instances of a provider that are asked at a time. One can take hundreds of megabytes.
const maxInstances = 4

// A starter makes a new instance of a provider.
type starter = func(context.Context) (*protocol.Provider, error)

// Provider probes every resource of the schema. The provider
// never has real credentials. Made-up input can crash a provider:
// start is then called again, and that question stays unanswered.
func Provider(ctx context.Context, start func(context.Context) (*protocol.Provider, error), schema *tfjson.ProviderSchema) (Facts, error) {
	s := &session{start: start}
	defer s.close()
	names := slices.Sorted(maps.Keys(schema.ResourceSchemas))
	found, err := probeResources(ctx, start, schema, names)
	if err != nil {
		return nil, fmt.Errorf("probe the provider: %w", err)
	}
	facts, statesLayouts := Facts{}, false
	for i, name := range names {
		facts[name] = found[i]
		statesLayouts = statesLayouts || len(facts[name].Expects) > 0
	}
	for _, name := range names {
		// Most providers need their client to import. Those that explain IDs parse them first.
		if r := facts[name]; statesLayouts {
			r.IDLayout = importLayout(ctx, s, name, schema.ResourceSchemas[name].Block)
			facts[name] = r
		}
	}
	s.close()
	s.start = configured(start, schema.ConfigSchema)
	probePlans(ctx, s, schema, facts)
	maps.DeleteFunc(facts, func(_ string, r Resource) bool { return reflect.ValueOf(r).IsZero() })
	if s.err != nil {
		return nil, fmt.Errorf("probe the provider: %w", s.err)
	}
	return facts, nil
}

// probeResources validates on every core. No answer depends on an earlier question.
func probeResources(ctx context.Context, start starter, schema *tfjson.ProviderSchema, names []string) ([]Resource, error) {
	found := make([]Resource, len(names))
	var taken atomic.Int64
	var work errgroup.Group
	for range min(runtime.GOMAXPROCS(0), maxInstances) {
		work.Go(func() error {
			s := &session{start: start}
			defer s.close()
			for i := taken.Add(1) - 1; i < int64(len(names)) && s.err == nil; i = taken.Add(1) - 1 {
				found[i] = probeResource(ctx, s, names[i], schema.ResourceSchemas[names[i]].Block)
			}
			return s.err
		})
	}
	return found, work.Wait()
}

func probeResource(ctx context.Context, s *session, name string, block *tfjson.SchemaBlock) Resource {
	var facts Resource
	root := newRoot(block)
	resource := protocol.Resource{Name: name, Type: root.objectType}
	queue := []*place{root}
	for i := 0; i < len(queue) && root.fields <= maxFields; i++ {
		queue = append(queue, queue[i].children()...)
	}
	for i, at := range queue {
		b := &blockProbe{place: at, facts: &facts}
		b.ask = func(given values) (protocol.Refusal, bool) {
			return s.ask(ctx, func(p *protocol.Provider) error { return p.Validate(ctx, resource, b.config(given)) })
		}
		if len(queue) <= manyBlocks || i < fullBlocks {
			b.run()
		} else {
			// These two decide the fields' types.
			b.findSingles()
			b.findWhole()
		}
	}
	slices.Sort(facts.Single)
	slices.Sort(facts.Whole)
	slices.Sort(facts.UUIDs)
	facts.UUIDs = slices.Compact(facts.UUIDs)
	facts.Conflicts, facts.AtLeastOne = tidy(facts.Conflicts), tidy(facts.AtLeastOne)
	return facts
}

func importLayout(ctx context.Context, s *session, name string, block *tfjson.SchemaBlock) string {
	resource := protocol.Resource{Name: name, Type: newRoot(block).objectType}
	refusal, _ := s.ask(ctx, func(p *protocol.Provider) error {
		_, err := p.Import(ctx, resource, marker(0), nil)
		return err
	})
	if len(refusal) != 1 {
		return ""
	}
	return readLayout(refusal[0].String())
}

// tidy sorts groups and drops repeats, since providers report in no fixed order.
func tidy(groups [][]string) [][]string {
	for _, group := range groups {
		slices.Sort(group)
	}
	slices.SortFunc(groups, slices.Compare)
	return slices.CompactFunc(groups, slices.Equal)
}

// A session keeps a provider running. After its first error it asks nothing more.
type session struct {
	start    starter
	provider *protocol.Provider
	err      error
}

// ask returns the provider's objections, and whether it answered at all.
func (s *session) ask(ctx context.Context, question func(*protocol.Provider) error) (protocol.Refusal, bool) {
	if s.err == nil {
		s.err = ctx.Err()
	}
	if s.err == nil && s.provider == nil {
		s.provider, s.err = s.start(ctx)
	}
	if s.err != nil {
		return nil, false //nolint:nilerr // The session keeps the error for its end.
	}
	var refusal protocol.Refusal
	if err := question(s.provider); err != nil && !errors.As(err, &refusal) {
		s.close()
		return nil, false
	}
	return withoutEchoes(refusal), true
}

func (s *session) close() {
	if s.provider != nil {
		s.provider.Close()
		s.provider = nil
	}
}
