// Package preview is the client side of terrakind plan. It reads manifests,
// hands them to each provider's own binary, which alone knows its kinds, and
// prints the answers.
package preview

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/terrakind/terrakind/engine/kind"
)

// Format is the version of [Request] and [Report].
const Format = 1

// A Request is what a provider that runs with --plan reads from its standard input.
type Request struct {
	Format    int        `json:"format"`
	Documents []Document `json:"documents"`
	// Live says that the documents are the cluster's own objects, with what the controller has added to them.
	Live bool `json:"live,omitempty"`
	// Namespaces are those that the person who runs the plan has named. Manifests
	// often come from a pull request, so a resource in any other namespace gets
	// none of that namespace's Secrets.
	Namespaces []string `json:"namespaces"`
	// Unapplied says that the cluster has none of the documents' resources, and need not serve their kinds yet.
	Unapplied bool `json:"unapplied,omitempty"`
	// Discovery, if set, is answered in place of a plan.
	Discovery *Discovery `json:"discovery,omitempty"`
}

// A Document is one object of a manifest file.
type Document struct {
	File   string                     `json:"file"`
	Object *unstructured.Unstructured `json:"object"`
}

// A Report is a provider's answer, and the JSON output of the command.
type Report struct {
	Format    int      `json:"format"`
	Resources []Result `json:"resources"`
	// Skipped has the objects that are neither managed resources nor inputs to them.
	Skipped []Subject `json:"skipped,omitempty"`
	// Listings answer a Discovery.
	Listings []Listing `json:"listings,omitempty"`
}

// A Subject names a document.
type Subject struct {
	File       string `json:"file"`
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
}

// Subject names the document.
func (d Document) Subject() Subject {
	o := d.Object
	return Subject{File: d.File, APIVersion: o.GetAPIVersion(), Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()}
}

func (s Subject) String() string { return s.Kind + " " + s.Namespace + "/" + s.Name }

// The actions that a Result has beside those of a [kind.Plan].
const (
	None   = "None"
	Failed = "Error"
	// Delete and Orphan are for objects that a prune would remove, and say what becomes of the cloud resource.
	Delete = "Delete"
	Orphan = "Orphan"
)

// A Result is what applying one managed resource would do.
type Result struct {
	Subject
	kind.Plan
	// Message is the error, or what else a reader should know.
	Message string `json:"message,omitempty"`
}

// Ask runs a provider's command on a request. It answers for the documents of its own API groups.
func Ask(cmd *exec.Cmd, question Request) ([]Result, error) {
	report, err := ask(cmd, question)
	return report.Resources, err
}

func ask(cmd *exec.Cmd, question Request) (Report, error) {
	request, err := json.Marshal(question)
	if err != nil {
		return Report{}, err
	}
	var complaint bytes.Buffer
	binary := cmd.Args[0]
	cmd.Args = append(cmd.Args, "--plan")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(request), &complaint
	answer, err := cmd.Output()
	if err != nil {
		return Report{}, fmt.Errorf("%s: %w: %s", binary, err, strings.TrimSpace(complaint.String()))
	}
	var report Report
	if err := json.Unmarshal(answer, &report); err != nil || report.Format != Format {
		return Report{}, fmt.Errorf("%s gave no plan in format %d; use terrakind and the provider from one release", binary, Format)
	}
	return report, nil
}

// Unknown is the result for a document whose provider has no such kind.
func Unknown(d Document) Result {
	message := fmt.Sprintf("%s has no kind %s; check the spelling, and see terrakind kinds", d.Object.GetAPIVersion(), d.Object.GetKind())
	return Result{Subject: d.Subject(), Plan: kind.Plan{Action: Failed}, Message: message}
}
