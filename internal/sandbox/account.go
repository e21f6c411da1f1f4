package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: Metadata
    userGroups: ["system:serviceaccounts"]
    verbs: [create, update, patch, delete, deletecollection]
`

func (c *Cluster) auditLog() string { return filepath.Join(c.sandbox.Dir, "logs", "audit.log") }

// An Account is a service account, logged in.
type Account struct {
	User, Token, Kubeconfig string
	auditLog                string
}

// Login gets a token for a service account that exists.
func (c *Cluster) Login(ctx context.Context, namespace, name string) (*Account, error) {
	const lifetime = 365 * 24 * time.Hour
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	request := &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(lifetime.Seconds()))},
	}
	if err := c.SubResource("token").Create(ctx, account, request); err != nil {
		return nil, err
	}
	a := &Account{User: "system:serviceaccount:" + namespace + ":" + name, Token: request.Status.Token, auditLog: c.auditLog()}
	var err error
	a.Kubeconfig, err = c.writeKubeconfig(a.User, a.Token)
	return a, err
}

// A Write is a request to change something in Kubernetes, whether or not it did.
type Write struct {
	Verb, URI string
	Status    int
	// Order is its place among the writes of all accounts.
	Order int
}

func (w Write) String() string { return fmt.Sprintf("%s %s: %d", w.Verb, w.URI, w.Status) }

// Writes returns the account's writes so far, from the API server's audit log.
func (a *Account) Writes() ([]Write, error) {
	log, err := os.ReadFile(a.auditLog)
	if err != nil {
		return nil, err
	}
	var writes []Write
	order := 0
	// The last line may be half written.
	for line := range bytes.Lines(log[:bytes.LastIndexByte(log, '\n')+1]) {
		// All tests of a package share the log, and ask for it often.
		if order++; !bytes.Contains(line, []byte(a.User)) {
			continue
		}
		var event struct {
			Verb, RequestURI string
			User             struct{ Username string }
			ResponseStatus   struct{ Code int }
		}
		if err := json.Unmarshal(line, &event); err != nil {
			return nil, fmt.Errorf("%s: %w", a.auditLog, err)
		}
		if event.User.Username == a.User {
			writes = append(writes, Write{Verb: event.Verb, URI: event.RequestURI, Status: event.ResponseStatus.Code, Order: order})
		}
	}
	return writes, nil
}
