package sandbox

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/fxamacker/cbor/v2"
)

// FailNATGateways has AWS accept the next n NAT gateways, and then leave them in the state "failed".
func (c *Cloud) FailNATGateways(n int) *Switch {
	return c.add(&Switch{action: regexp.MustCompile(`^CreateNatGateway$`), left: n, wrap: func(_ Call, moto http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.Header.Set("X-Sandbox-Fail", "true") // run_moto.py acts on it.
			moto.ServeHTTP(w, r)
		})
	}})
}

// AddPolicyVersions has AWS store each policy that matching calls send without
// a Version with "2008-10-17", as SQS, SNS and S3 do.
func (c *Cloud) AddPolicyVersions(action string) *Switch {
	return c.add(&Switch{action: regexp.MustCompile(action), left: Always, wrap: func(call Call, moto http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body := withPolicyVersions(r, call.Body)
			r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
			moto.ServeHTTP(w, r)
		})
	}})
}

func withPolicyVersions(r *http.Request, body []byte) []byte {
	var fields map[string]any
	switch {
	case isForm(r):
		form, _ := url.ParseQuery(string(body)) // moto refuses a bad form.
		for name := range form {
			form.Set(name, withVersion(form.Get(name)))
		}
		return []byte(form.Encode())
	case r.Header.Get("X-Amz-Target") != "" && json.Unmarshal(body, &fields) == nil:
		addVersions(fields)
		body, _ = json.Marshal(fields) // It came from JSON.
		return body
	}
	return []byte(withVersion(string(body)))
}

func addVersions(fields map[string]any) {
	for name, value := range fields {
		switch value := value.(type) {
		case string:
			fields[name] = withVersion(value)
		case map[string]any:
			addVersions(value)
		}
	}
}

// withVersion leaves text that is no policy as it is.
func withVersion(text string) string {
	var policy map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &policy) != nil || policy["Statement"] == nil || policy["Version"] != nil {
		return text
	}
	return strings.Replace(text, "{", `{"Version":"2008-10-17",`, 1)
}

func isForm(r *http.Request) bool {
	return strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded")
}

func signedFor(r *http.Request, service string) bool {
	return strings.Contains(r.Header.Get("Authorization"), "/"+service+"/aws4_request")
}

// throttledAWS answers in the form of the call's protocol, with the code and status of its service.
func throttledAWS(w http.ResponseWriter, r *http.Request) {
	const message = "Rate exceeded"
	status, contentType := http.StatusBadRequest, "text/xml"
	exception := map[string]string{"__type": "ThrottlingException", "message": message}
	var body []byte
	switch {
	case signedFor(r, "ec2"):
		status = http.StatusServiceUnavailable
		body = []byte("<Response><Errors><Error><Code>RequestLimitExceeded</Code><Message>Request limit exceeded.</Message></Error></Errors></Response>")
	case signedFor(r, "s3"):
		status = http.StatusServiceUnavailable
		body = []byte("<Error><Code>SlowDown</Code><Message>Please reduce your request rate.</Message></Error>")
	case isForm(r) || signedFor(r, "route53") || signedFor(r, "cloudfront"):
		body = fmt.Appendf(nil, "<ErrorResponse><Error><Type>Sender</Type><Code>Throttling</Code><Message>%s</Message></Error></ErrorResponse>", message)
	case r.Header.Get("Smithy-Protocol") != "":
		w.Header().Set("Smithy-Protocol", r.Header.Get("Smithy-Protocol"))
		contentType = "application/cbor"
		body, _ = cbor.Marshal(exception) // Strings always marshal.
	case r.Header.Get("X-Amz-Target") != "":
		contentType = r.Header.Get("Content-Type")
		body, _ = json.Marshal(exception)
	default:
		w.Header().Set("X-Amzn-Errortype", "TooManyRequestsException")
		status, contentType = http.StatusTooManyRequests, "application/json"
		body, _ = json.Marshal(map[string]string{"message": message})
	}
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(body) // It fails only if the client has left.
}

// absentAWS answers from an empty account, which gives each service's own
// words for what is missing. Buckets belong to no account's view, so S3 needs its own.
func absentAWS(empty http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !signedFor(r, "s3") {
			empty.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/xml")
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprint(w, "<Error><Code>NoSuchBucket</Code><Message>The specified bucket does not exist</Message></Error>")
	})
}
