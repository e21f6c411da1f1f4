package aws

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"gopkg.in/ini.v1"

	"github.com/terrakind/terrakind/apis/aws/v1beta1"
)

// maxProfileChain bounds how many source_profile links are followed.
const maxProfileChain = 16

// A profile is one section of a credentials file. Its keys are in lower case.
type profile map[string]string

// readProfile signs in with one profile of a credentials file, following its
// source_profile links. The AWS SDK's loader cannot do this for us: it reads only
// files, so a tenant's keys would have to go to disk, and it drops lines before
// the first section. Nor can the plugin, which would run a credential_process.
func readProfile(text, name string) (signIn, error) {
	profiles, err := parseProfiles(text)
	if err != nil {
		return signIn{}, err
	}
	name = cmp.Or(name, "default")
	in := signIn{region: profiles[name]["region"]}
	for range maxProfileChain {
		p, found := profiles[name]
		if !found {
			return signIn{}, fmt.Errorf("there is no profile %q: set credentials.profile to one of %q", name, slices.Sorted(maps.Keys(profiles)))
		}
		source := p["source_profile"]
		if p["role_arn"] != "" {
			if source == "" {
				return signIn{}, fmt.Errorf("profile %q has role_arn but no source_profile; to start from the pod's identity, use another credentials.source and assumeRoleChain", name)
			}
			in.roles = slices.Insert(in.roles, 0, v1beta1.AssumeRole{RoleARN: p["role_arn"], ExternalID: p["external_id"], RoleSessionName: p["role_session_name"]})
			if source != name {
				name = source
				continue
			}
		}
		if err := p.checkKeys(); err != nil {
			return signIn{}, fmt.Errorf("profile %q %w", name, err)
		}
		in.arguments = withoutEmpty(block{"access_key": p["aws_access_key_id"], "secret_key": p["aws_secret_access_key"], "token": p.token()})
		in.secrets = []string{p["aws_secret_access_key"], p.token()}
		return in, nil
	}
	return signIn{}, fmt.Errorf("source_profile loops, or leads through more than %d profiles", maxProfileChain)
}

func parseProfiles(text string) (map[string]profile, error) {
	file, err := ini.LoadSources(ini.LoadOptions{InsensitiveKeys: true, AllowNestedValues: true, IgnoreContinuation: true}, []byte(text))
	if err != nil {
		// The parser's message is dropped because it quotes the line, which may be a key.
		return nil, errors.New(`it is not an AWS credentials file, whose lines are "[profile]" or "name = value"`)
	}
	profiles := map[string]profile{}
	for _, section := range file.Sections() {
		if len(section.Keys()) == 0 {
			continue
		}
		// ~/.aws/config writes [profile x] where ~/.aws/credentials writes [x].
		name := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(section.Name()), "profile "))
		if strings.EqualFold(name, ini.DefaultSection) {
			name = "default"
		}
		if profiles[name] == nil {
			profiles[name] = profile{}
		}
		maps.Copy(profiles[name], section.KeysHash())
	}
	if len(profiles) == 0 {
		return nil, errors.New("it holds no profile with aws_access_key_id and aws_secret_access_key")
	}
	return profiles, nil
}

func (p profile) token() string { return cmp.Or(p["aws_session_token"], p["aws_security_token"]) }

// checkKeys returns what is wrong with the profile's access key, as the end of a sentence.
func (p profile) checkKeys() error {
	for _, key := range []string{"credential_process", "sso_session", "sso_start_url"} {
		if p[key] != "" && p["aws_access_key_id"] == "" {
			return fmt.Errorf("uses %s, which a controller cannot run: give it aws_access_key_id and aws_secret_access_key", key)
		}
	}
	for _, key := range []string{"aws_access_key_id", "aws_secret_access_key"} {
		if p[key] == "" {
			return fmt.Errorf("has no %s", key)
		}
		if strings.ContainsFunc(p[key], func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }) {
			return fmt.Errorf("has a space or a character that is not ASCII in %s", key)
		}
	}
	if strings.HasPrefix(p["aws_access_key_id"], "ASIA") && p.token() == "" {
		return errors.New("has a temporary access key but no aws_session_token")
	}
	return nil
}
