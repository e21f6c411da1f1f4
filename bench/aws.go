package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/internal/protocol"
	"github.com/terrakind/terrakind/internal/sandbox"
)

var policyKind = schema.GroupVersionKind{Group: "iam.aws.terrakind.io", Version: "v1beta1", Kind: "Policy"}

type awsCmd struct {
	Resources int           `default:"1000" help:"IAM policies to create."`
	Configs   []int         `default:"1,5,20" help:"Numbers of ProviderConfigs at which to measure memory, rising."`
	Accounts  int           `default:"200" help:"ProviderConfigs with five policies each."`
	Poll      time.Duration `default:"10m" help:"The interval at which those are polled, and for which they are watched."`
	Runs      int           `default:"3" help:"How many starts the start-up time is the median of."`
	AllKinds  string        `type:"existingfile" placeholder:"BINARY" help:"A provider-aws built from 'terrakind generate --all', for the start-up time."`
	Only      []string      `default:"resources,configs,accounts,start" enum:"resources,configs,accounts,start" help:"The trials to run."`
}

func (c *awsCmd) Run(ctx context.Context, root checkout) error {
	shipped := root.path("bin", "provider-aws")
	var errs []error
	for _, trial := range []struct {
		name, binary string
		run          func(context.Context, *stage, *sandbox.Cloud) error
	}{{"resources", shipped, c.resources}, {"configs", shipped, c.configs}, {"accounts", shipped, c.accounts}, {"start", c.AllKinds, c.start}} {
		if !slices.Contains(c.Only, trial.name) {
			continue
		}
		if trial.binary == "" {
			progress("==> %s is skipped: it needs --all-kinds", trial.name)
			continue
		}
		progress("==> %s (load %s)", trial.name, loadAverage())
		errs = append(errs, withStage(ctx, func(s *stage) error {
			moto, err := s.box.StartMoto(ctx)
			if err != nil {
				return err
			}
			cloud := moto.Account("123456789012")
			if err := errors.Join(s.install(ctx, trial.binary, cloud), s.cluster.Install(ctx, policyKind.GroupKind())); err != nil {
				return err
			}
			return trial.run(ctx, s, cloud)
		}))
	}
	return errors.Join(errs...)
}

func policy(name, config string) *unstructured.Unstructured {
	const document = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}`
	return managed(policyKind, name, config, fields{"policy": document})
}

// configure adds a ProviderConfig with credentials of its own, which therefore needs its own plugin.
func configure(ctx context.Context, s *stage, name string) error {
	return s.cluster.PutAll(ctx, fmt.Sprintf(`
{apiVersion: v1, kind: Secret, metadata: {namespace: %[1]s, name: %[2]s}, stringData: {ini: "[default]\naws_access_key_id = %[2]s\naws_secret_access_key = sandbox-secret-key"}}
---
{apiVersion: aws.terrakind.io/v1beta1, kind: ProviderConfig, metadata: {namespace: %[1]s, name: %[2]s},
 spec: {region: us-east-1, credentials: {source: Secret, secretRef: {name: %[2]s, key: ini}}}}`, namespace, name))
}

func (s *stage) usageWithPlugins() (controller, plugins usage, err error) {
	controller, errController := usageOf(s.process.PID())
	plugins, errPlugins := usageOfChildren(s.process.PID())
	return controller, plugins, errors.Join(errController, errPlugins)
}

func describeMemory(controller, plugins usage) string {
	return fmt.Sprintf("%.0f MB (controller %.0f MB, %d plugins %.0f MB; %.0f MB if shared pages count for each)",
		controller.proportional+plugins.proportional, controller.proportional, plugins.processes, plugins.proportional, controller.resident+plugins.resident)
}

func (c *awsCmd) resources(ctx context.Context, s *stage, cloud *sandbox.Cloud) error {
	if err := errors.Join(configure(ctx, s, "one"), s.restart(ctx)); err != nil {
		return err
	}
	var policies []*unstructured.Unstructured
	for i := range c.Resources {
		policies = append(policies, policy("policy-"+strconv.Itoa(i), "one"))
	}
	took, err := s.measure(ctx, "load", func() error { return s.load(ctx, policies) })
	if err != nil {
		return err
	}
	controller, plugins, errUsage := s.usageWithPlugins()
	calls, errCalls := s.sum(ctx, "terrakind_provider_call_seconds_count")
	inCalls, errTime := s.sum(ctx, "terrakind_provider_call_seconds_sum")
	s.process.Stop()
	trip, errTrip := roundTrip(ctx, s, cloud)
	if err := errors.Join(errUsage, errCalls, errTime, errTrip); err != nil {
		return err
	}
	n, transport := float64(c.Resources), calls*trip.Seconds()
	fmt.Printf("%d policies ready in %.1f s\n", c.Resources, took.wall.Seconds())
	fmt.Printf("CPU per policy: controller %.1f ms, plugin %.1f ms\n", milliseconds(controller.cpu)/n, milliseconds(plugins.cpu)/n)
	fmt.Printf("memory: %s\n", describeMemory(controller, plugins))
	fmt.Printf("transport: %.1f calls per policy at %.2f ms each, which is %.1f%% of the time to Ready and %.2f%% of the time in calls\n",
		calls/n, milliseconds(trip), 100*transport/took.wall.Seconds(), 100*transport/inCalls)
	return nil
}

// roundTrip is the median time of a call that carries a state to the plugin and
// is refused at once, because no resource has its name. Little but transport is left in it.
func roundTrip(ctx context.Context, s *stage, cloud *sandbox.Cloud) (time.Duration, error) {
	const calls, stateBytes = 1000, 2048
	binary, err := s.box.Plugin(cloud.Plugin)
	if err != nil {
		return 0, err
	}
	var env []string
	for _, flag := range cloud.PluginFlags() {
		env = append(env, strings.TrimPrefix(flag, "--plugin-env="))
	}
	plugin, err := protocol.Launch(ctx, binary, env)
	if err != nil {
		return 0, err
	}
	defer plugin.Close()
	state := cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal(strings.Repeat("x", stateBytes))})
	var times []float64
	for range calls {
		start := time.Now()
		_, err := plugin.Read(ctx, protocol.Resource{Name: "none", Type: state.Type()}, protocol.State{Value: state})
		times = append(times, float64(time.Since(start)))
		if !errors.As(err, new(protocol.Refusal)) {
			return 0, errors.Join(errors.New("the plugin did not refuse an unknown resource"), err)
		}
	}
	return time.Duration(median(times)), nil
}

func (c *awsCmd) configs(ctx context.Context, s *stage, _ *sandbox.Cloud) error {
	if err := s.restart(ctx); err != nil {
		return err
	}
	have := 0
	for _, want := range c.Configs {
		var policies []*unstructured.Unstructured
		for ; have < want; have++ {
			name := "config-" + strconv.Itoa(have)
			if err := configure(ctx, s, name); err != nil {
				return err
			}
			policies = append(policies, policy(name, name))
		}
		if err := s.load(ctx, policies); err != nil {
			return err
		}
		if _, err := s.settledWrites(ctx); err != nil {
			return err
		}
		controller, plugins, err := s.usageWithPlugins()
		if err != nil {
			return err
		}
		fmt.Printf("%d ProviderConfigs: %s\n", have, describeMemory(controller, plugins))
	}
	return nil
}

// start times a provider from its launch until it watches ten kinds.
func (c *awsCmd) start(ctx context.Context, s *stage, _ *sandbox.Cloud) error {
	active := []schema.GroupKind{policyKind.GroupKind()}
	for _, kind := range []string{"VPC", "Subnet", "SecurityGroup", "SecurityGroupRule", "InternetGateway", "Route", "RouteTable", "RouteTableAssociation", "Instance"} {
		active = append(active, schema.GroupKind{Group: "ec2.aws.terrakind.io", Kind: kind})
	}
	for _, kind := range active {
		if err := s.cluster.Install(ctx, kind); err != nil {
			return err
		}
	}
	var walls, cpus, memories []float64
	for run := range c.Runs {
		start := time.Now()
		if err := s.restart(ctx); err != nil {
			return err
		}
		// The log is of all runs so far.
		if err := s.await(ctx, func(context.Context) error {
			if started := strings.Count(s.process.Log(), `controller=managed source="kind source`); started < (run+1)*len(active) {
				return fmt.Errorf("%d controllers have started", started)
			}
			return nil
		}); err != nil {
			return err
		}
		wall := time.Since(start)
		used, err := usageOf(s.process.PID())
		if err != nil {
			return err
		}
		s.process.Stop()
		walls, cpus, memories = append(walls, wall.Seconds()), append(cpus, used.cpu.Seconds()), append(memories, used.resident)
	}
	fmt.Printf("every kind built in and %d active: started in %.2f s, with %.2f CPU s and %.0f MB\n", len(active), median(walls), median(cpus), median(memories))
	return nil
}
