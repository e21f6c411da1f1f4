package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/internal/connect"
	"github.com/terrakind/terrakind/engine/internal/operation"
	"github.com/terrakind/terrakind/engine/kind"
)

// options are the flags of every provider. Those that the official providers have keep their names.
type options struct {
	Debug                   bool          `short:"d" help:"Log every reconcile."`
	Poll                    time.Duration `default:"10m" help:"How often each resource is checked for drift."`
	MinPoll                 time.Duration `default:"1m" help:"The shortest interval that a resource can ask for with an annotation."`
	Sync                    time.Duration `short:"s" default:"1h" help:"How often the caches are replayed."`
	LeaderElection          bool          `short:"l" env:"LEADER_ELECTION" help:"Let only one replica of a shard work at a time."`
	MaxReconcileRate        int           `default:"100" help:"The most reconciles per second."`
	MaxConcurrentOperations int           `default:"100" help:"The most creates, updates and deletes at a time that a ProviderConfig can ask for."`
	MetricsBindAddress      string        `default:":8080" env:"METRICS_BIND_ADDRESS" help:"Where to serve metrics, or 0 for nowhere."`
	HealthProbeBindAddress  string        `default:":8081" env:"HEALTH_PROBE_BIND_ADDRESS" help:"Where to serve /healthz and /readyz, or 0 for nowhere."`
	PprofBindAddress        string        `help:"Where to serve pprof. It is off by default."`

	Namespace              string   `default:"crossplane-system" env:"POD_NAMESPACE" help:"The namespace of the state Secrets and the leader's lease."`
	MoveStateFrom          string   `placeholder:"NS" help:"Take over the state Secrets of this namespace, which was --namespace before."`
	WatchNamespace         []string `placeholder:"NS" help:"Reconcile only the resources in these namespaces."`
	WatchSelector          string   `placeholder:"SELECTOR" help:"Reconcile only the resources that match this label selector."`
	AllowTenantPodIdentity bool     `help:"Let namespaced ProviderConfigs use the pod's identity, environment and files."`

	Plugin               string        `env:"TERRAKIND_PLUGIN" placeholder:"PATH" help:"The Terraform provider's binary. It replaces a linked provider."`
	PluginEnv            []string      `sep:"none" placeholder:"KEY=VALUE" help:"Add a variable to the plugin's environment, which is otherwise bare."`
	MaxProviderInstances int           `default:"8" help:"The most plugin processes that are kept. Each set of credentials needs one. Three times as many can be busy."`
	MaxProviderAge       time.Duration `default:"6h" help:"The age from which a provider instance takes no new work, so that what it has cached is read again."`

	Plan bool `hidden:"" help:"Answer terrakind plan, on standard input and output, and exit."`
}

// Validate is called by kong.
func (o *options) Validate() error {
	if o.Poll <= 0 || o.Sync <= 0 || o.MaxReconcileRate <= 0 || o.MaxConcurrentOperations <= 0 || o.MaxProviderInstances <= 0 || o.MaxProviderAge <= 0 {
		return errors.New("--poll, --sync and the flags that start with --max must be above zero")
	}
	for _, variable := range o.PluginEnv {
		if !strings.Contains(variable, "=") {
			return errors.New("--plugin-env takes KEY=VALUE")
		}
	}
	return nil
}

func (o *options) shard() operation.Shard {
	return operation.Shard{Namespaces: slices.Sorted(slices.Values(o.WatchNamespace)), Selector: o.WatchSelector}
}

// Main is the whole main function of a provider. It reads the flags, runs
// until a signal stops it, and ends the process if it fails.
func Main[Spec any](written config.Provider, generated kind.Provider, configure ConfigureFunc[Spec]) {
	paceCollector()
	if err := Run(ctrl.SetupSignalHandler(), os.Args[1:], written, generated, configure); err != nil {
		fmt.Fprintf(os.Stderr, "%s: error: %v\n", filepath.Base(os.Args[0]), err)
		os.Exit(1)
	}
}

// Run is Main for a program that has other flags too. It runs until ctx ends.
func Run[Spec any](ctx context.Context, args []string, written config.Provider, generated kind.Provider, configure ConfigureFunc[Spec]) error {
	var o options
	if _, err := kong.Must(&o, kong.Description("The Crossplane provider for "+written.Name+".")).Parse(args); err != nil {
		return err
	}
	connector := &connect.Connector{Written: &written, Generated: &generated, Clock: clock.RealClock{}}
	connector.Configure = func(ctx context.Context, pc resource.ProviderConfig, access Access) (Settings, error) {
		holder, ok := pc.(interface{ ConfigSpec() *Spec })
		if !ok {
			return Settings{}, fmt.Errorf("%T does not hold a %T; run go generate", pc, *new(Spec))
		}
		return configure(ctx, holder.ConfigSpec(), access)
	}
	return run(ctx, o, connector, startLogging(o.Debug))
}

func startLogging(debug bool) logr.Logger {
	level := slog.LevelInfo
	if debug {
		// One step down is logr's V(1), where each reconcile is logged. Further down, client-go logs Secrets.
		level--
	}
	nameDebug := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.LevelKey && a.Value.Any() == slog.LevelInfo-1 {
			a.Value = slog.AnyValue(slog.LevelDebug)
		}
		return a
	}
	logger := logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level, ReplaceAttr: nameDebug}))
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)
	// Linked providers write their debug logs here, secrets included.
	log.SetOutput(io.Discard)
	return logger
}
