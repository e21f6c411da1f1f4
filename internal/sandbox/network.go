package sandbox

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/terrakind/terrakind/internal/sandbox/fakeazure"
)

// offline is the environment that sends all but loopback traffic to a closed port.
func offline() []string {
	const closed = "http://127.0.0.1:1"
	return []string{"HTTP_PROXY=" + closed, "HTTPS_PROXY=" + closed, "AWS_EC2_METADATA_DISABLED=true", "CHECKPOINT_DISABLE=1"}
}

// FreeAddress returns a loopback host:port for a child process to listen on.
func FreeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	// A connection that our side closes first leaves the port in TIME_WAIT. The
	// kernel then gives it to nobody else, yet a server that names it can bind it.
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return "", err
	}
	defer client.Close()
	server, err := listener.Accept()
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), server.Close()
}

// Answers returns a readiness check that passes once url answers 200.
func Answers(client *http.Client, url string) func(context.Context) error {
	return func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return err
		}
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("%s answers %s", url, response.Status)
		}
		return nil
	}
}

// A Certificate is self-signed and valid for loopback.
type Certificate struct {
	File, KeyFile string
	pair          tls.Certificate
	transport     *http.Transport
}

func newCertificate(dir string) (*Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "terrakind sandbox"},
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().AddDate(1, 0, 0),
		DNSNames:              append(fakeazure.Hosts(), "localhost"),
		IPAddresses:           []net.IP{net.IPv4(127, 0, 0, 1)},
		KeyUsage:              x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
		IsCA:                  true,
		BasicConstraintsValid: true,
	}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	keyDER, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		return nil, err
	}
	c := &Certificate{File: filepath.Join(dir, "tls.crt"), KeyFile: filepath.Join(dir, "tls.key")}
	if err := errors.Join(
		os.WriteFile(c.File, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER}), 0o600),
		os.WriteFile(c.KeyFile, pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: keyDER}), 0o600),
	); err != nil {
		return nil, err
	}
	if c.pair, err = tls.LoadX509KeyPair(c.File, c.KeyFile); err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	roots.AddCert(c.pair.Leaf)
	c.transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}
	return c, nil
}

// Client returns an HTTP client that trusts the certificate and uses no proxy. All of them share their idle connections.
func (c *Certificate) Client() *http.Client { return &http.Client{Transport: c.transport} }
