package aws

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/apis/aws/v1beta1"
	"github.com/terrakind/terrakind/engine"
	"github.com/terrakind/terrakind/engine/kind"
)

const (
	keys       = "aws_access_key_id = AKIAKEY\naws_secret_access_key = hush/hush+1\n"
	fromSecret = "credentials: {source: Secret, secretRef: {name: aws, key: ini}}\n"
)

type access struct {
	secret, region string
	tenant         bool
}

func (a access) Secret(context.Context, kind.CredentialsRef) ([]byte, error) {
	return []byte(a.secret), nil
}
func (access) Describe(ref kind.CredentialsRef) string { return ref.Name + "/" + ref.Key }
func (a access) Region() string                        { return a.region }
func (access) Gives(string) bool                       { return false }
func (access) Named() bool                             { return false }
func (access) Resource() string                        { return "" }
func (a access) PodIdentity(what string) error {
	if a.tenant {
		return errors.New("a tenant cannot use " + what)
	}
	return nil
}

func configure(t *testing.T, spec string, a access) (engine.Settings, error) {
	t.Helper()
	var parsed v1beta1.ProviderConfigSpec
	if err := yaml.UnmarshalStrict([]byte(spec), &parsed); err != nil {
		t.Fatal(err)
	}
	return Configure(t.Context(), &parsed, a)
}

func mustConfigure(t *testing.T, spec string, a access) engine.Settings {
	t.Helper()
	settings, err := configure(t, spec, a)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func TestCredentialsFilesAsPeopleSaveThem(t *testing.T) {
	clean := "[default]\n" + keys
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, file := range map[string]string{
		"clean":             clean,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark":   "\ufeff" + clean,
		"UTF-16":            utf16,
		"indented":          "  [ default ]\n\taws_access_key_id=AKIAKEY  \n    aws_secret_access_key   =hush/hush+1",
		"comments":          "# mine\n[Default] ; main\naws_access_key_id = AKIAKEY # rotated in May\naws_secret_access_key = hush/hush+1\n",
		"quoted":            "[default]\naws_access_key_id = \"AKIAKEY\"\naws_secret_access_key = 'hush/hush+1'\n",
		"environment file":  "AWS_ACCESS_KEY_ID=AKIAKEY\nAWS_SECRET_ACCESS_KEY=hush/hush+1\n",
		"config file":       "[profile default]\ns3 =\n  max_queue_size = 10\n" + keys,
		"among others":      "[a]\naws_access_key_id = no\n" + clean + "[b]\naws_session_token = no\n",
		"empty token":       clean + "aws_session_token =\n",
		"section repeated":  "[default]\naws_access_key_id = old\n" + clean,
		"dotted neighbours": clean + "[default.old]\naws_access_key_id = no\n",
	} {
		t.Run(name, func(t *testing.T) {
			c := mustConfigure(t, fromSecret, access{secret: file}).Config
			if got := asJSON([]any{c["access_key"], c["secret_key"], c["token"]}); got != `["AKIAKEY","hush/hush+1",null]` {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestProfileBringsItsTokenRegionAndRoles(t *testing.T) {
	settings := mustConfigure(t, `
credentials: {source: Secret, secretRef: {name: aws, key: ini}, profile: prod}
assumeRoleChain: [{roleARN: third, tags: [{key: team, value: a}], transitiveTagKeys: [team]}]`, access{secret: `
[base]
role_arn = first
source_profile = base
aws_session_token = token==
` + keys + `
[profile prod]
role_arn = second
external_id = 42
source_profile = base
region = eu-west-1`})
	want := `[{"duration":"1h0m0s","role_arn":"first","tags":{},"transitive_tag_keys":[]},` +
		`{"duration":"1h0m0s","external_id":"42","role_arn":"second","tags":{},"transitive_tag_keys":[]},` +
		`{"duration":"1h0m0s","role_arn":"third","tags":{"team":"a"},"transitive_tag_keys":["team"]}]`
	if got := asJSON(settings.Config["assume_role"]); got != want {
		t.Errorf("the chain is %s", got)
	}
	if got := fmt.Sprintln(settings.Config["token"], settings.Region, settings.Secrets); got != "token== eu-west-1 [hush/hush+1 token==]\n" {
		t.Errorf("token, region and secrets are %s", got)
	}
}

func TestBadCredentialsNameTheSecretAndTheCauseButNoValue(t *testing.T) {
	for file, cause := range map[string]string{
		" \n":                          "is empty",
		"hush/hush+1":                  "not an AWS credentials file",
		"[default\n" + keys:            "not an AWS credentials file",
		"[default]\n":                  "holds no profile",
		"[dev]\n" + keys:               `no profile "default": set credentials.profile to one of ["dev"]`,
		"aws_access_key_id = AKIAKEY":  "has no aws_secret_access_key",
		"aws_secret_access_key = hush": "has no aws_access_key_id",
		"aws_access_key_id = ASIAKEY\naws_secret_access_key = hush":                     "no aws_session_token",
		"aws_access_key_id = “AKIAKEY”\naws_secret_access_key = hush":                   "not ASCII in aws_access_key_id",
		"credential_process = /bin/hush":                                                "uses credential_process",
		"role_arn = r\ncredential_source = Ec2InstanceMetadata\n" + keys:                "no source_profile",
		"role_arn = r\nsource_profile = b\n[b]\nrole_arn = r\nsource_profile = default": "loops",
	} {
		_, err := configure(t, fromSecret, access{secret: file})
		if text := fmt.Sprint(err); !strings.HasPrefix(text, "aws/ini") || !strings.Contains(text, cause) || strings.Contains(text, "hush") {
			t.Errorf("%q gives %q, want %q", file, text, cause)
		}
	}
}

func TestOnlyTheNamedSourceSeesThePod(t *testing.T) {
	for _, name := range []string{envRoleARN, envTokenFile, envContainerURI, envContainerTokenFile} {
		t.Setenv(name, "of-the-pod")
	}
	for credentials, usesPod := range map[string]bool{
		"{source: IRSA}": true, "{source: InjectedIdentity}": true, "{source: PodIdentity}": true,
		"{source: WebIdentity, webIdentity: {roleARN: r}}":                                                            true,
		"{source: WebIdentity, webIdentity: {roleARN: r, tokenConfig: {source: Filesystem, fs: {path: of-the-pod}}}}": true,
		"{source: WebIdentity, webIdentity: {roleARN: r, tokenConfig: {source: Secret, secretRef: {name: a}}}}":       false,
		"{source: Secret, secretRef: {name: a}}":                                                                      false,
	} {
		settings := mustConfigure(t, "credentials: "+credentials, access{secret: keys})
		if all := asJSON([]any{settings.Config, settings.Env}); strings.Contains(all, "of-the-pod") != usesPod || settings.Config["skip_metadata_api_check"] != "true" {
			t.Errorf("%s gives %s", credentials, all)
		}
		if _, err := configure(t, "credentials: "+credentials, access{secret: keys, tenant: true}); (err != nil) != usesPod {
			t.Errorf("%s gives a tenant the error %v", credentials, err)
		}
	}
}

func TestPodWithoutAnIdentitySaysHowToGiveItOne(t *testing.T) {
	t.Setenv(envTokenFile, "")
	t.Setenv(envContainerURI, "")
	for credentials, fix := range map[string]string{
		"{source: IRSA}":        "eks.amazonaws.com/role-arn",
		"{source: PodIdentity}": "pod identity association",
		"{source: WebIdentity, webIdentity: {roleARN: r}}": "needs tokenConfig",
	} {
		if _, err := configure(t, "credentials: "+credentials, access{}); !strings.Contains(fmt.Sprint(err), fix) {
			t.Errorf("%s gives %v", credentials, err)
		}
	}
}

func TestRegionsOfAPartitionShareAnInstance(t *testing.T) {
	for _, c := range []struct{ spec, resource, instance, fallback string }{
		{"region: eu-west-1", "ap-south-1", "eu-west-1", "eu-west-1"},
		{"", "ap-south-1", "us-east-1", ""},
		{"", "", "us-east-1", ""},
		{"", "cn-northwest-1", "cn-north-1", ""},
		{"", "us-isob-west-1", "us-isob-east-1", ""},
		{"assumeRoleChain: [{roleARN: 'arn:aws-us-gov:iam::1:role/r'}]", "", "us-gov-west-1", ""},
		{"endpoint: {partitionId: aws-cn, url: {type: Auto}}", "", "cn-north-1", ""},
	} {
		settings := mustConfigure(t, fromSecret+c.spec, access{secret: keys, region: c.resource})
		if settings.Config["region"] != c.instance || settings.Region != c.fallback {
			t.Errorf("%+v: the instance is in %v, and the default is %q", c, settings.Config["region"], settings.Region)
		}
	}
}

func TestEndpoints(t *testing.T) {
	for endpoint, want := range map[string]string{
		"{url: {type: Static, static: 'http://aws:4566'}}":                                     `[null,{"AWS_ENDPOINT_URL":"http://aws:4566"}]`,
		"{url: {type: Static, static: 'http://aws:4566'}, services: [S3]}":                     `[[{"s3":"http://aws:4566"}],{}]`,
		"{url: {type: Dynamic, dynamic: {protocol: https, host: corp}}, services: [ec2, iam]}": `[[{"ec2":"https://ec2.eu-west-1.corp","iam":"https://iam.corp"}],{}]`,
		"{url: {type: Static, static: 'aws:4566'}}":                                            "must start with http",
		"{url: {type: Dynamic, dynamic: {protocol: https, host: corp}}}":                       "needs endpoint.url.dynamic and endpoint.services",
	} {
		settings, err := configure(t, fromSecret+"endpoint: "+endpoint, access{secret: keys, region: "eu-west-1"})
		if got := fmt.Sprint(asJSON([]any{settings.Config["endpoints"], settings.Env}), err); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", endpoint, got, want)
		}
	}
	_, err := configure(t, fromSecret+"endpoint: {url: {type: Dynamic, dynamic: {protocol: https, host: corp}}, services: [ec2]}", access{secret: keys, region: "other.example/"})
	if !strings.Contains(fmt.Sprint(err), "not the name of a region") {
		t.Errorf("a region that holds a host gives %v", err)
	}
}

func TestAnEndpointOfOnesOwnIsDeclared(t *testing.T) {
	for endpoint, want := range map[string]string{
		"null":                "",
		"{url: {type: Auto}}": "",
		"{url: {type: Static, static: 'http://me:hush@aws:4566'}}":                        "http://me:xxxxx@aws:4566",
		"{url: {type: Static, static: 'http://aws:4566'}, services: [sts]}":               "http://aws:4566",
		"{url: {type: Dynamic, dynamic: {protocol: https, host: corp}}, services: [ec2]}": "https://corp",
	} {
		if got := mustConfigure(t, fromSecret+"endpoint: "+endpoint, access{secret: keys}).Endpoint; got != want {
			t.Errorf("%s gives %q, want %q", endpoint, got, want)
		}
	}
}

func TestARunningPluginGetsASecretsNewToken(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the token is passed as a file only on Linux")
	}
	const spec = "credentials: {source: WebIdentity, webIdentity: {roleARN: r, tokenConfig: {source: Secret, secretRef: {name: %s}}}}"
	first := mustConfigure(t, fmt.Sprintf(spec, "mine"), access{secret: "the first token"})
	renewed := mustConfigure(t, fmt.Sprintf(spec, "mine"), access{secret: "renewed"})
	mustConfigure(t, fmt.Sprintf(spec, "theirs"), access{secret: "another's"})
	path := first.Config["assume_role_with_web_identity"].([]any)[0].(block)["web_identity_token_file"].(string)
	if token, err := os.ReadFile(path); string(token) != "renewed" {
		t.Errorf("the first instance reads %q, %v", token, err)
	}
	if asJSON(first.Env) == asJSON(renewed.Env) {
		t.Error("new work goes on in the first token's session")
	}
}

func TestSessionsAreRetiredWhileAnEKSTokenWouldStillOutliveThem(t *testing.T) {
	starts := map[string]time.Time{}
	for minute := range 240 {
		now := time.Unix(int64(minute)*60, 0)
		settings := engine.Settings{Config: block{}, Env: map[string]string{}}
		if err := setRoles(&settings, signIn{webIdentityRole: "r"}, now); err != nil {
			t.Fatal(err)
		}
		instance := asJSON([]any{settings.Config, settings.Env})
		if _, running := starts[instance]; !running {
			starts[instance] = now
		}
		if left := sessionLength - now.Sub(starts[instance]); left < 15*time.Minute {
			t.Fatalf("at minute %d the session has %s left", minute, left)
		}
	}
	if len(starts) > 7 {
		t.Errorf("four hours took %d instances", len(starts))
	}
}
