package terraform

import (
	"fmt"
	"testing"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

// refusals are worded as the providers word them, each with a place for a name.
var refusals = map[string]lifecycle.Class{
	`creating IAM Role (%s): operation error IAM: CreateRole, https response error StatusCode: 400, MalformedPolicyDocument: bad`:        lifecycle.Refused,
	`creating IAM Role (%s): operation error IAM: CreateRole, https response error StatusCode: 409, EntityAlreadyExists: taken`:          lifecycle.Taken,
	`creating Queue (%s): https response error StatusCode: 400, InvalidAttributeValue: the visibility has timed out`:                     lifecycle.Refused,
	`creating Queue (%s): operation error SQS: CreateQueue, https response error StatusCode: 0, request send failed, Post "u": EOF`:      lifecycle.Unanswered,
	`creating Queue (%s): exceeded maximum number of attempts, 25, https response error StatusCode: 500, InternalError`:                  lifecycle.Unanswered,
	`creating VPC (%s): https response error StatusCode: 503, api error RequestLimitExceeded: Request limit exceeded`:                    lifecycle.Throttled,
	`creating VPC (%s): https response error StatusCode: 401, api error AuthFailure`:                                                     lifecycle.Denied,
	`creating VPC (%s): request send failed, Post "u": dial tcp 127.0.0.1:1: connect: connection refused`:                                lifecycle.Unavailable,
	`creating Subnet (%s): https response error StatusCode: 400, InvalidVpcID.NotFound`:                                                  lifecycle.NotFound,
	`waiting for NAT Gateway (%s) create: unexpected state 'failed', wanted target 'available'`:                                          lifecycle.Failed,
	`waiting for Instance (%s) create: timeout while waiting for state to become 'available'`:                                            lifecycle.Unanswered,
	`waiting for Instance (%s) create: https response error StatusCode: 403, ExpiredToken`:                                               lifecycle.Unanswered,
	`creating Cluster (Name: "%s"): polling after CreateOrUpdate: polling failed: Status: "Failed" Message: "the agents have timed out"`: lifecycle.Failed,
	`creating Network (Name: "%s"): performing CreateOrUpdate: Put "https://a/b": HTTP response was nil; connection may have been reset`: lifecycle.Unanswered,
	`creating Network (Name: "%s"): Post "https://a/b": http2: client connection force closed`:                                           lifecycle.Unanswered,
	`creating Subnet (Name: "%s"): polling after CreateOrUpdate: internal-error: unimplemented polling status "Unknown"`:                 lifecycle.Unanswered,
	`creating Cluster (Name: "%s"): polling after CreateOrUpdate: context canceled`:                                                      lifecycle.Unanswered,
}

func TestNoNameSteersTheClassOfAnError(t *testing.T) {
	for _, name := range []string{"plain", "authentication-prod", "expired", "eof", "EOF", "timed out", "waiting for godot", "duplicate", "not-found", "status-500", "throttle", "400", "a"} {
		for format, want := range refusals {
			text := fmt.Sprintf(format, name)
			if got := classOf(withoutValues(text, []string{name})); got != want {
				t.Errorf("%s is %s, want %s", text, got, want)
			}
		}
	}
	// Some clouds quote a value with nothing around it.
	if got := classOf(withoutValues("Role with name authentication-prod already exists", []string{"authentication-prod"})); got != lifecycle.Taken {
		t.Errorf("a bare name gives %s", got)
	}
}
