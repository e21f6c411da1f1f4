package aws

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	clientcmdv1 "k8s.io/client-go/tools/clientcmd/api/v1"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/config"
)

// tokenRenewal is the age at which a token is replaced. EKS accepts one for 15
// minutes, and the other half of that is for consumers to read the new one.
const tokenRenewal = 7*time.Minute + 30*time.Second

// publishKubeconfig gives an EKS cluster a kubeconfig that holds a bearer
// token, so that using it needs no aws command.
func publishKubeconfig(ctx context.Context, o config.Observed) (config.Published, error) {
	name, endpoint := text(o.State, "name"), text(o.State, "endpoint")
	authorities := o.State.GetAttr("certificate_authority")
	if endpoint == "" || authorities.IsNull() || authorities.LengthInt() == 0 {
		return config.Published{}, nil // The cluster is still being created.
	}
	ca, err := base64.StdEncoding.DecodeString(text(authorities.Index(cty.Zero), "data"))
	if err != nil {
		return config.Published{}, fmt.Errorf("cannot decode the cluster's certificate authority: %w", err)
	}

	// Signing is local, so doing it on every poll costs no call to AWS.
	auth, err := o.Read(ctx, "aws_eks_cluster_auth", map[string]cty.Value{
		"name": cty.StringVal(name), "region": o.State.GetAttr("region"),
	})
	if err != nil {
		return config.Published{}, fmt.Errorf("cannot sign a token for the cluster: %w", err)
	}
	token, err := parseToken(text(auth, "token"))
	if err != nil {
		return config.Published{}, err
	}
	if current, err := parseToken(tokenIn(o.Current["kubeconfig"], name)); err == nil && current.isAsGoodAs(token) {
		token = current
	}

	kubeconfig, err := yaml.Marshal(clientcmdv1.Config{
		APIVersion: "v1", Kind: "Config", CurrentContext: name,
		Clusters:  []clientcmdv1.NamedCluster{{Name: name, Cluster: clientcmdv1.Cluster{Server: endpoint, CertificateAuthorityData: ca}}},
		AuthInfos: []clientcmdv1.NamedAuthInfo{{Name: name, AuthInfo: clientcmdv1.AuthInfo{Token: token.text}}},
		Contexts:  []clientcmdv1.NamedContext{{Name: name, Context: clientcmdv1.Context{Cluster: name, AuthInfo: name}}},
	})
	return config.Published{
		Data:    map[string][]byte{"endpoint": []byte(endpoint), "clusterCA": ca, "kubeconfig": kubeconfig},
		RenewAt: token.signed.Add(tokenRenewal),
	}, err
}

// publishClusterAuth gives the same kubeconfig for a cluster that something else manages.
func publishClusterAuth(ctx context.Context, o config.Observed) (config.Published, error) {
	var err error
	o.State, err = o.Read(ctx, "aws_eks_cluster", map[string]cty.Value{"name": o.State.GetAttr("name"), "region": o.State.GetAttr("region")})
	published := config.Published{}
	if err == nil {
		published, err = publishKubeconfig(ctx, o)
	}
	// The data source signs a new token at every poll, which would rewrite the Secret each time.
	data := map[string][]byte{"attribute.token": nil}
	maps.Copy(data, published.Data)
	return config.Published{Data: data, RenewAt: published.RenewAt}, err
}

// An eksToken is a presigned STS URL in disguise.
type eksToken struct {
	text      string
	accessKey string
	signed    time.Time
}

// isAsGoodAs reports whether t can stay in place of a token that was just signed.
// One signed with other credentials cannot: those may have been revoked.
func (t eksToken) isAsGoodAs(fresh eksToken) bool {
	age := fresh.signed.Sub(t.signed)
	return t.accessKey == fresh.accessKey && age >= 0 && age < tokenRenewal
}

func parseToken(token string) (eksToken, error) {
	// The causes are dropped because they would quote the token.
	malformed := errors.New("the cluster's token is not a presigned STS URL")
	address, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(token, "k8s-aws-v1."))
	if err != nil {
		return eksToken{}, malformed
	}
	presigned, err := url.Parse(string(address))
	if err != nil {
		return eksToken{}, malformed
	}
	signed, err := time.Parse("20060102T150405Z", presigned.Query().Get("X-Amz-Date"))
	if err != nil {
		return eksToken{}, malformed
	}
	accessKey, _, _ := strings.Cut(presigned.Query().Get("X-Amz-Credential"), "/")
	return eksToken{text: token, accessKey: accessKey, signed: signed}, nil
}

// tokenIn returns the token that a kubeconfig holds for the cluster, or "".
func tokenIn(kubeconfig []byte, cluster string) string {
	var parsed clientcmdv1.Config
	if yaml.Unmarshal(kubeconfig, &parsed) != nil || len(parsed.AuthInfos) != 1 || parsed.AuthInfos[0].Name != cluster {
		return ""
	}
	return parsed.AuthInfos[0].AuthInfo.Token
}
