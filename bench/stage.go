package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terrakind/terrakind/internal/sandbox"
)

const (
	namespace = "default"
	// patience bounds a whole trial.
	patience = time.Hour
	// unlimitedRate is for the trials that measure something other than time.
	unlimitedRate = "--max-reconcile-rate=1000"
)

// A stage is a fresh cluster with one provider.
type stage struct {
	box      *sandbox.Sandbox
	cluster  *sandbox.Cluster
	provider *sandbox.Provider
	process  *sandbox.Process
	// flags are the provider's on every start, and metrics and pprof its addresses.
	flags          []string
	metrics, pprof string
	// profiles, if set, starts the path of each profile.
	profiles string
}

// withStage runs a trial. It keeps the logs of one that fails.
func withStage(ctx context.Context, trial func(*stage) error) error {
	dir, err := os.MkdirTemp("", "terrakind-bench-")
	if err != nil {
		return err
	}
	s := &stage{}
	if s.box, err = sandbox.New(dir); err != nil {
		return err
	}
	if s.cluster, err = s.box.StartCluster(ctx); err == nil {
		err = trial(s)
	}
	s.box.Close()
	if err != nil {
		return errors.Join(fmt.Errorf("%w\nThe logs are in %s/logs", err, dir), os.RemoveAll(filepath.Join(dir, "etcd")))
	}
	return os.RemoveAll(dir)
}

// install sets a provider up for a cloud, with a ProviderConfig "default".
func (s *stage) install(ctx context.Context, binary string, cloud *sandbox.Cloud) (err error) {
	cloud.StopRecording()
	if err := s.cluster.Prepare(ctx, cloud); err != nil {
		return err
	}
	if err := s.cluster.Configure(ctx, cloud, "ProviderConfig", namespace, "credentials"); err != nil {
		return err
	}
	if s.provider, err = s.cluster.NewProvider(ctx, "provider", binary, cloud); err != nil {
		return err
	}
	if s.metrics, err = sandbox.FreeAddress(); err != nil {
		return err
	}
	s.pprof, err = sandbox.FreeAddress()
	s.flags = append(slices.Clone(s.provider.Flags), "--metrics-bind-address="+s.metrics, "--pprof-bind-address="+s.pprof)
	return err
}

// restart ends the provider, if it runs, and starts it with flags.
func (s *stage) restart(ctx context.Context, flags ...string) (err error) {
	if s.process != nil {
		s.process.Stop()
	}
	s.provider.Flags = slices.Concat(s.flags, flags)
	s.process, err = s.provider.Start(ctx)
	return err
}

func (s *stage) await(ctx context.Context, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return s.process.Await(ctx, check)
}

// A cost is what some work took of the clock and of the provider's process.
type cost struct {
	wall, cpu time.Duration
	// cluster is the CPU time of the API server, etcd and the garbage collector.
	cluster time.Duration
	// resident is in MB, at the end.
	resident float64
}

func (s *stage) measure(ctx context.Context, name string, work func() error) (cost, error) {
	stopProfile := s.profileCPU(ctx, name)
	before, err := usageOf(s.process.PID())
	allBefore, errAll := usageOfChildren(os.Getpid())
	if err := errors.Join(err, errAll); err != nil {
		return cost{}, err
	}
	start := time.Now()
	if err := work(); err != nil {
		return cost{}, err
	}
	wall := time.Since(start)
	after, err := usageOf(s.process.PID())
	allAfter, errAll := usageOfChildren(os.Getpid())
	cpu := after.cpu - before.cpu
	return cost{wall: wall, cpu: cpu, cluster: allAfter.cpu - allBefore.cpu - cpu, resident: after.resident}, errors.Join(err, errAll, stopProfile())
}

// settledWrites returns the provider's writes to Kubernetes once they have stopped, since some follow Ready.
func (s *stage) settledWrites(ctx context.Context) ([]sandbox.Write, error) {
	const quiet = 2 * time.Second
	var writes []sandbox.Write
	err := s.await(ctx, func(context.Context) (err error) {
		before := len(writes)
		if writes, err = s.provider.Account.Writes(); err != nil || len(writes) == before {
			return err
		}
		time.Sleep(quiet)
		return errors.New("the provider is still writing")
	})
	return writes, err
}

// summarize counts writes by verb, resource and answer.
func summarize(writes []sandbox.Write) string {
	counts := map[string]int{}
	for _, w := range writes {
		path, _, _ := strings.Cut(w.URI, "?")
		_, inNamespace, _ := strings.Cut(path, "/namespaces/")
		// The parts are a namespace, a resource, a name and a subresource.
		parts := append(strings.Split(inNamespace, "/"), "", "", "")
		counts[fmt.Sprintf("%s %s (%d)", w.Verb, strings.TrimSuffix(parts[1]+"/"+parts[3], "/"), w.Status)]++
	}
	var lines []string
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		lines = append(lines, fmt.Sprintf("%d × %s", counts[what], what))
	}
	return strings.Join(lines, ", ")
}

// get asks the provider or the API server.
func (s *stage) get(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	if request.Close = true; strings.HasPrefix(url, s.cluster.Config.Host) {
		request.Header.Set("Authorization", "Bearer "+s.cluster.Config.BearerToken)
	}
	response, err := s.box.Cert.Client().Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}
