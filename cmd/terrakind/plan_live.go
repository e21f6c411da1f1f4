package main

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/terrakind/terrakind/internal/kube"
	"github.com/terrakind/terrakind/internal/preview"
)

// planLive plans the cluster's own objects, which shows what other binaries would make of them.
func (c *planCmd) planLive(ctx context.Context, selector labels.Selector) (preview.Report, error) {
	report := preview.Report{Format: preview.Format, Resources: []preview.Result{}}
	cluster, err := kube.Connect()
	if err != nil {
		return report, err
	}
	// A provider of the user's own can have any group, which only its answer tells.
	ours, anyGroup := preview.Groups{preview.Domain}, len(c.Provider)+len(c.Plugin) > 0
	request := preview.Request{Format: preview.Format, Live: true}
	request.Documents, err = preview.Live(ctx, cluster, func(group string) bool { return anyGroup || ours.Has(group) }, c.Namespace, selector)
	if err != nil {
		return report, err
	}
	for _, d := range request.Documents {
		request.Namespaces = append(request.Namespaces, d.Object.GetNamespace())
	}
	slices.Sort(request.Namespaces)
	request.Namespaces = slices.Compact(request.Namespaces)
	answers, groups, err := c.ask(ctx, request)
	if err != nil {
		return report, err
	}
	for _, d := range request.Documents {
		if result, answered := answers[d.Subject()]; answered {
			report.Resources = append(report.Resources, result)
		} else if groups.Has(d.Object.GroupVersionKind().Group) {
			report.Resources = append(report.Resources, preview.Unknown(d))
		}
	}
	if len(report.Resources) == 0 {
		return report, errors.New("the cluster has no resource of these providers to plan; check the kubeconfig, --namespace and --selector")
	}
	return report, nil
}
