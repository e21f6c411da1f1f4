//go:build generated

// Command provider is the peer of make test-migrate. It has no ProviderConfig:
// HARBOR_LOGIN holds the Terraform provider's settings as JSON.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	ujcontroller "github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/go-logr/logr"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/terrakind/terrakind/bench/generated/migrate/apis"
	controller "github.com/terrakind/terrakind/bench/generated/migrate/controller"
	"github.com/terrakind/terrakind/bench/migrate"
	"github.com/terrakind/terrakind/bench/upjet"
	"github.com/terrakind/terrakind/internal/harbor"
)

const (
	rate = 100
	poll = 30 * time.Second
)

func main() {
	log.SetOutput(io.Discard)
	ctrl.SetLogger(logr.Discard())
	if err := run(ctrl.SetupSignalHandler()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	var setup terraform.Setup
	scheme := runtime.NewScheme()
	restConfig, err := ctrl.GetConfig()
	if err := errors.Join(err, json.Unmarshal([]byte(os.Getenv("HARBOR_LOGIN")), &setup.Configuration), corev1.AddToScheme(scheme), apis.AddToScheme(scheme)); err != nil {
		return err
	}
	linked := harbor.Provider()
	if diagnostics := linked.Configure(ctx, sdk.NewResourceConfigRaw(setup.Configuration)); diagnostics.HasError() {
		return fmt.Errorf("cannot configure the provider: %v", diagnostics)
	}
	setup.Meta = linked.Meta()

	manager, err := ctrl.NewManager(ratelimiter.LimitRESTConfig(restConfig, rate), ctrl.Options{Scheme: scheme, Metrics: metricsserver.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	shared := xpcontroller.Options{
		Logger: logging.NewNopLogger(), GlobalRateLimiter: ratelimiter.NewGlobal(rate),
		PollInterval: poll, MaxConcurrentReconciles: 8, Features: &feature.Flags{},
	}
	shared.Features.Enable(upjet.EnableBetaManagementPolicies)
	if err := controller.Setup(manager, ujcontroller.Options{
		Options: shared, Provider: migrate.Provider(), OperationTrackerStore: ujcontroller.NewOperationStore(shared.Logger),
		SetupFn: func(context.Context, client.Client, resource.Managed) (terraform.Setup, error) { return setup, nil },
	}); err != nil {
		return err
	}
	return manager.Start(ctx)
}
