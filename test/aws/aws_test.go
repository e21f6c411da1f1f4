// Package aws_test runs provider-aws, with the real AWS plugin, against moto.
package aws_test

import (
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A console calls moto's own API behind the provider's back.
type console struct {
	t      *testing.T
	env    *harness.Env
	region string
	url    string
}

// setUp gives a parallel test its account, and a console in the examples' region.
func setUp(t *testing.T) (*harness.Env, console) {
	t.Helper()
	t.Parallel()
	e := harness.AWS(t)
	return e, console{t: t, env: e, region: "us-west-2", url: e.Cloud.DirectURL}
}

func (c console) in(region string) console {
	c.region = region
	return c
}

// recorded calls AWS as the provider does, through the recorder and its switches.
func (c console) recorded() console {
	c.url = c.env.Cloud.URL
	return c
}

func (c console) send(service, method, path, body string) (int, string) {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	harness.Check(c.t, err)
	if body != "" {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	// moto takes the service and the region from here, and checks no signature.
	request.Header.Set("Authorization", fmt.Sprintf("AWS4-HMAC-SHA256 Credential=console/20300101/%s/%s/aws4_request", c.region, service))
	response, err := c.env.Cloud.Client().Do(request)
	harness.Check(c.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	harness.Check(c.t, err)
	return response.StatusCode, string(text)
}

// get reads from a REST API, such as that of EKS or S3.
func (c console) get(service, path string) answer {
	c.t.Helper()
	status, text := c.send(service, http.MethodGet, path, "")
	if status != http.StatusOK {
		c.t.Fatalf("GET %s: %d %s", path, status, text)
	}
	return answer(text)
}

// call performs an action such as "ec2:DescribeVpcs", with parameters written as "Name=value".
func (c console) call(action string, parameters ...string) answer {
	c.t.Helper()
	service, name, _ := strings.Cut(action, ":")
	form := url.Values{"Action": {name}}
	if service == "elasticloadbalancing" {
		form.Set("Version", "2015-12-01") // Classic load balancers share the service's name.
	}
	for _, parameter := range parameters {
		key, value, _ := strings.Cut(parameter, "=")
		form.Set(key, value)
	}
	status, text := c.send(service, http.MethodPost, "/", form.Encode())
	if status != http.StatusOK {
		c.t.Fatalf("%s: %d %s", action, status, text)
	}
	return answer(text)
}

// await waits until the action's answer has exactly the values wanted at path.
func (c console) await(path string, want []string, action string, parameters ...string) {
	c.t.Helper()
	c.env.Eventually(fmt.Sprintf("%s to give %s = %q", action, path, want), func() error {
		if got := c.call(action, parameters...).all(path); !slices.Equal(got, want) {
			return fmt.Errorf("it is %q", got)
		}
		return nil
	})
}

// An answer is the body of a response.
type answer string

// all returns, sorted, the texts of the XML elements whose path ends in "parent/child".
func (a answer) all(path string) []string {
	var texts, open []string
	decoder := xml.NewDecoder(strings.NewReader(string(a)))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch token := token.(type) {
		case xml.StartElement:
			open = append(open, token.Name.Local)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if strings.HasSuffix(strings.Join(open, "/"), "/"+path) {
				texts = append(texts, string(token))
			}
		}
	}
	slices.Sort(texts)
	return texts
}

// text is all, joined by spaces.
func (a answer) text(path string) string { return strings.Join(a.all(path), " ") }

func equal(t *testing.T, what, got string, want ...string) {
	t.Helper()
	if all := strings.Join(slices.Sorted(slices.Values(want)), " "); got != all {
		t.Errorf("%s: got %q, want %q", what, got, all)
	}
}

func contains[Text ~string](t *testing.T, what string, got Text, want ...string) {
	t.Helper()
	for _, part := range want {
		if part == "" || !strings.Contains(string(got), part) {
			t.Errorf("%s lacks %q: %s", what, part, got)
		}
	}
}

func id(o *harness.Object) string { return o.Field("status.atProvider.id") }

func arn(o *harness.Object) string { return o.Field("status.atProvider.arn") }

// restartWithoutState restarts the provider after deleting what it stored about the objects.
func restartWithoutState(t *testing.T, e *harness.Env, p *harness.Provider, objects ...*harness.Object) {
	t.Helper()
	p.Stop()
	var names []string
	for _, o := range objects {
		name := "terrakind-state-" + o.Field("metadata.uid")
		harness.Check(t, e.Kube.Delete(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: sandbox.SystemNamespace, Name: name}}))
		names = append(names, name)
	}
	p.Start()
	for i, name := range names {
		e.Eventually("the state of "+objects[i].String()+" to be rebuilt", func() error {
			return e.Kube.Get(t.Context(), client.ObjectKey{Namespace: sandbox.SystemNamespace, Name: name}, &corev1.Secret{})
		})
		objects[i].WaitReady()
	}
}

// assertNoWritesDuring fails if step makes the provider change anything in the cloud.
func assertNoWritesDuring(t *testing.T, e *harness.Env, what string, step func()) {
	t.Helper()
	before := len(e.Cloud.Writes())
	step()
	e.AwaitPolls(1)
	if writes := e.Cloud.Writes()[before:]; len(writes) > 0 {
		t.Fatalf("%s wrote to the cloud: %v", what, writes)
	}
}
