package faults

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/harness"
)

// A Console calls an emulator as its administrator, past the proxy. A refused call ends the test.
type Console struct {
	t     testing.TB
	cloud *sandbox.Cloud
}

// NewConsole opens a console on a cloud.
func NewConsole(t testing.TB, cloud *sandbox.Cloud) Console { return Console{t, cloud} }

func (c Console) send(method, path, body string, prepare func(*http.Request)) (int, []byte) {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.cloud.DirectURL+path, strings.NewReader(body))
	harness.Check(c.t, err)
	prepare(request)
	response, err := c.cloud.Client().Do(request)
	harness.Check(c.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	harness.Check(c.t, err)
	return response.StatusCode, answer
}

func (c Console) must(method, path, body string, prepare func(*http.Request)) []byte {
	c.t.Helper()
	status, answer := c.send(method, path, body, prepare)
	if status >= http.StatusBadRequest {
		c.t.Fatalf("%s %s %s: %d %s", method, path, body, status, answer)
	}
	return answer
}

const harborAPI = "/api/v2.0"

// Harbor calls a path of Harbor's API.
func (c Console) Harbor(method, path, body string) []byte {
	c.t.Helper()
	return c.must(method, harborAPI+path, body, func(r *http.Request) { r.SetBasicAuth(fakeharbor.Admin, fakeharbor.AdminPassword) })
}

// A HarborItem has the fields that the tests read from any of Harbor's objects.
type HarborItem struct {
	ID          int
	UserID      int `json:"user_id"`
	ProjectID   int `json:"project_id"`
	Name        string
	Username    string
	Description string
	Comment     string
	Admin       bool `json:"sysadmin_flag"`
	Metadata    map[string]string
	Targets     []struct {
		AuthHeader string `json:"auth_header"`
	}
}

// HarborList returns every page of a collection.
func (c Console) HarborList(path string) []HarborItem {
	c.t.Helper()
	path, query, _ := strings.Cut(path, "?")
	var all []HarborItem
	for page := 1; ; page++ {
		var items []HarborItem
		harness.Check(c.t, json.Unmarshal(c.Harbor(http.MethodGet, fmt.Sprintf("%s?page_size=100&page=%d&%s", path, page, query), ""), &items))
		if len(items) == 0 {
			return all
		}
		all = append(all, items...)
	}
}

// HarborAdmits reports whether a user or robot can log in.
func (c Console) HarborAdmits(name, password string) bool {
	c.t.Helper()
	status, _ := c.send(http.MethodGet, harborAPI+"/users/current", "", func(r *http.Request) { r.SetBasicAuth(name, password) })
	return status != http.StatusUnauthorized
}

// An AzureItem has the fields that the tests read from any of Azure's resources.
type AzureItem struct {
	ID, Name   string
	Tags       map[string]string
	Properties struct {
		ServiceEndpoints []struct{ Service string }
	}
}

// AzureList returns a collection, such as "/subscriptions/ID/resourceGroups".
func (c Console) AzureList(path string) []AzureItem {
	c.t.Helper()
	var page struct{ Value []AzureItem }
	harness.Check(c.t, json.Unmarshal(c.must(http.MethodGet, path, "", func(*http.Request) {}), &page))
	return page.Value
}

// An Element is a piece of an answer from AWS.
type Element struct {
	XMLName  xml.Name
	Content  string    `xml:",chardata"`
	Children []Element `xml:",any"`
}

// AWS calls EC2 or IAM. query is as in a URL.
func (c Console) AWS(service, region, query string) Element {
	c.t.Helper()
	form, err := url.ParseQuery(query)
	harness.Check(c.t, err)
	var answer Element
	harness.Check(c.t, xml.Unmarshal(c.must(http.MethodPost, "/", form.Encode(), func(r *http.Request) {
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		sign(r, service, region)
	}), &answer))
	return answer
}

// JSON calls one of the AWS services that take JSON. target is like "DynamoDB_20120810.ListTables".
func (c Console) JSON(service, region, target, body string) string {
	c.t.Helper()
	return string(c.must(http.MethodPost, "/", body, func(r *http.Request) {
		r.Header.Set("Content-Type", "application/x-amz-json-1.0")
		r.Header.Set("X-Amz-Target", target)
		sign(r, service, region)
	}))
}

// S3 calls a path that starts with a bucket.
func (c Console) S3(method, path, body string) string {
	c.t.Helper()
	return string(c.must(method, path, body, func(r *http.Request) { sign(r, "s3", "us-west-2") }))
}

// sign gives moto what it reads from a signature, which it does not check.
func sign(r *http.Request, service, region string) {
	r.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=sandbox/20260101/"+region+"/"+service+"/aws4_request")
}

// All returns the elements at a path such as "vpcSet/item".
func (e Element) All(path string) []Element {
	name, rest, deeper := strings.Cut(path, "/")
	var found []Element
	for _, child := range e.Children {
		if child.XMLName.Local == name && deeper {
			found = append(found, child.All(rest)...)
		} else if child.XMLName.Local == name {
			found = append(found, child)
		}
	}
	return found
}

// Text returns the content of the first element at a path.
func (e Element) Text(path string) string {
	if found := e.All(path); len(found) > 0 {
		return found[0].Content
	}
	return ""
}

// Tag returns the value of an EC2 resource's tag.
func (e Element) Tag(key string) string {
	for _, tag := range e.All("tagSet/item") {
		if tag.Text("key") == key {
			return tag.Text("value")
		}
	}
	return ""
}
