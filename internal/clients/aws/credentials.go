package aws

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/terrakind/terrakind/apis/aws/v1beta1"
	"github.com/terrakind/terrakind/engine"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/textfile"
)

// What EKS puts in a pod's environment.
const (
	envRoleARN            = "AWS_ROLE_ARN"
	envTokenFile          = "AWS_WEB_IDENTITY_TOKEN_FILE" //nolint:gosec // A variable's name.
	envContainerURI       = "AWS_CONTAINER_CREDENTIALS_FULL_URI"
	envContainerTokenFile = "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE" //nolint:gosec // A variable's name.
	envRegion             = "AWS_REGION"
)

// A signIn is what one source of credentials contributes to the settings.
type signIn struct {
	origin    string
	arguments block
	env       map[string]string
	secrets   []string
	// webIdentityRole is assumed first, if there is one, and roles after it.
	webIdentityRole string
	roles           []v1beta1.AssumeRole
	// region is a profile's default, and podRegion is where the pod runs.
	region, podRegion string
}

func credentials(ctx context.Context, c v1beta1.Credentials, access engine.Access) (signIn, error) {
	switch c.Source {
	case v1beta1.SourceSecret:
		text, origin, err := readSecret(ctx, c.SecretRef, access)
		if err != nil {
			return signIn{}, err
		}
		in, err := readProfile(text, c.Profile)
		if err != nil {
			return signIn{}, fmt.Errorf("%s: %w", origin, err)
		}
		in.origin = origin
		return in, nil
	case v1beta1.SourceWebIdentity:
		return webIdentity(ctx, c.WebIdentity, access)
	case v1beta1.SourceIRSA, v1beta1.SourceInjectedIdentity:
		return irsa(c.Source, access)
	case v1beta1.SourcePodIdentity:
		return podIdentity(access)
	default:
		return signIn{}, fmt.Errorf("credentials.source %q is not supported", c.Source)
	}
}

func readSecret(ctx context.Context, ref *kind.CredentialsRef, access engine.Access) (text, origin string, err error) {
	if ref == nil {
		return "", "", errors.New("source Secret needs secretRef")
	}
	data, err := access.Secret(ctx, *ref)
	if err != nil {
		return "", "", fmt.Errorf("cannot read the credentials: %w", err)
	}
	origin = access.Describe(*ref)
	if data, err = textfile.Decode(data); err != nil {
		return "", "", fmt.Errorf("%s is not text: %w", origin, err)
	}
	if text = strings.TrimSpace(string(data)); text == "" {
		return "", "", fmt.Errorf("%s is empty", origin)
	}
	return text, origin, nil
}

func irsa(source string, access engine.Access) (signIn, error) {
	if err := access.PodIdentity("credentials.source " + source); err != nil {
		return signIn{}, err
	}
	role, path := os.Getenv(envRoleARN), os.Getenv(envTokenFile)
	if role == "" || path == "" {
		return signIn{}, fmt.Errorf("credentials.source %s needs %s and %s in the provider's pod: annotate its service account with eks.amazonaws.com/role-arn, then restart it",
			source, envRoleARN, envTokenFile)
	}
	return tokenFile(&v1beta1.WebIdentity{RoleARN: role}, path), nil
}

func webIdentity(ctx context.Context, identity *v1beta1.WebIdentity, access engine.Access) (signIn, error) {
	if identity == nil {
		return signIn{}, errors.New("source WebIdentity needs webIdentity")
	}
	config := identity.TokenConfig
	if config != nil && config.Source == v1beta1.SourceSecret {
		token, origin, err := readSecret(ctx, config.SecretRef, access)
		if err != nil {
			return signIn{}, err
		}
		return secretToken(identity, origin, token)
	}

	if err := access.PodIdentity("a web identity token from a file"); err != nil {
		return signIn{}, err
	}
	path := os.Getenv(envTokenFile)
	if config != nil && config.Fs != nil {
		path = config.Fs.Path
	}
	if path == "" {
		return signIn{}, fmt.Errorf("credentials.webIdentity needs tokenConfig, since the provider's pod has no %s", envTokenFile)
	}
	return tokenFile(identity, path), nil
}

// tokenFile passes the path and not the token: the kubelet keeps replacing the
// file, and the SDK reads it anew for each session.
func tokenFile(identity *v1beta1.WebIdentity, path string) signIn {
	in := exchange(identity, "web_identity_token_file", path)
	in.origin, in.podRegion = "the web identity token in "+path, os.Getenv(envRegion)
	return in
}

func exchange(identity *v1beta1.WebIdentity, argument, value string) signIn {
	return signIn{
		webIdentityRole: identity.RoleARN,
		arguments: block{"assume_role_with_web_identity": []any{withoutEmpty(block{
			"role_arn": identity.RoleARN, "session_name": identity.RoleSessionName, "duration": sessionLength.String(), argument: value,
		})}},
	}
}

func podIdentity(access engine.Access) (signIn, error) {
	if err := access.PodIdentity("credentials.source " + v1beta1.SourcePodIdentity); err != nil {
		return signIn{}, err
	}
	uri, path := os.Getenv(envContainerURI), os.Getenv(envContainerTokenFile)
	if uri == "" || path == "" {
		return signIn{}, fmt.Errorf("credentials.source PodIdentity needs %s and %s in the provider's pod: make a pod identity association for its service account, then restart it",
			envContainerURI, envContainerTokenFile)
	}
	return signIn{
		origin:    "the EKS Pod Identity agent",
		env:       map[string]string{envContainerURI: uri, envContainerTokenFile: path},
		podRegion: os.Getenv(envRegion),
	}, nil
}
