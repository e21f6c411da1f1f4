// Package harbor turns a Harbor ProviderConfig into provider settings.
package harbor

import (
	"cmp"
	"context"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/terrakind/terrakind/apis/harbor/v1beta1"
	"github.com/terrakind/terrakind/engine"
	provider "github.com/terrakind/terrakind/internal/harbor"
	"github.com/terrakind/terrakind/internal/textfile"
)

// Configure is an engine.ConfigureFunc.
func Configure(ctx context.Context, spec *v1beta1.ProviderConfigSpec, access engine.Access) (engine.Settings, error) {
	data, err := access.Secret(ctx, spec.Credentials.SecretRef)
	if err != nil {
		return engine.Settings{}, fmt.Errorf("reading credentials: %w", err)
	}
	origin := access.Describe(spec.Credentials.SecretRef)
	c, err := parseCredentials(data)
	if err != nil {
		return engine.Settings{}, fmt.Errorf("%s: %w", origin, err)
	}
	address, err := harborURL(spec.URL, c.URL)
	if err != nil {
		return engine.Settings{}, fmt.Errorf("%s: %w", origin, err)
	}
	bundle, err := caBundle(ctx, spec, access)
	if err != nil {
		return engine.Settings{}, err
	}

	// Each setting is given, or the official binary would skip the verification
	// of certificates and look for the others in its environment.
	config := map[string]any{
		"url": address, "insecure": spec.Insecure || c.Insecure, "robot_prefix": c.RobotPrefix,
		"username": c.Username, "password": c.Password, "bearer_token": c.BearerToken, "session_id": "",
	}
	if len(bundle) > 0 {
		config["headers"] = map[string]any{provider.CABundleHeader: base64.StdEncoding.EncodeToString(bundle)}
	}
	// Every Harbor has a /projects/2, so the address is part of what an ID means.
	return engine.Settings{Config: config, Account: address, Origin: origin, Secrets: c.secrets()}, nil
}

func harborURL(inSpec, inSecret string) (string, error) {
	if inSpec == "" && inSecret == "" {
		return "", errors.New("no url; add it there, or set spec.url")
	}
	return provider.ParseURL(cmp.Or(inSpec, inSecret))
}

func caBundle(ctx context.Context, spec *v1beta1.ProviderConfigSpec, access engine.Access) ([]byte, error) {
	var bundle []byte
	add := func(origin string, data []byte) error {
		pem, err := textfile.Decode(data)
		if err != nil || !x509.NewCertPool().AppendCertsFromPEM(pem) {
			return fmt.Errorf("%s holds no PEM certificate; it must start with -----BEGIN CERTIFICATE-----", origin)
		}
		bundle = append(append(bundle, pem...), '\n')
		return nil
	}
	if spec.CABundle != "" {
		if err := add("spec.caBundle", []byte(spec.CABundle)); err != nil {
			return nil, err
		}
	}
	if ref := spec.CABundleSecretRef; ref != nil {
		data, err := access.Secret(ctx, *ref)
		if err != nil {
			return nil, fmt.Errorf("reading the CA bundle: %w", err)
		}
		if err := add(access.Describe(*ref), data); err != nil {
			return nil, err
		}
	}
	return bundle, nil
}
