package providers_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

const postgresPassword = "admin-password-1"

// A postgres is a real PostgreSQL server. Its cases are SQL, and Read selects a value and a version.
type postgres struct{ port string }

func TestPostgreSQL(t *testing.T) {
	plugin(t, "postgresql")
	e := harness.New(t)
	server := startPostgres(t)
	kinds := run(t, e, "postgresql")
	e.SetSecret("admin", map[string]string{"password": postgresPassword})
	e.Apply(fmt.Sprintf(`{apiVersion: postgresql.terrakind.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: default}, spec: {
		host: 127.0.0.1, port: %s, sslmode: disable, username: postgres, passwordSecretRef: {namespace: %s, name: admin, key: password}}}`, server.port, e.Namespace))
	trySuite(t, "postgresql", kinds, server, func(*lifeCycle) {})
}

func startPostgres(t *testing.T) postgres {
	box, _ := harness.Sandbox(t)
	address, err := sandbox.FreeAddress()
	harness.Check(t, err)
	var p postgres
	_, p.port, _ = net.SplitHostPort(address)
	data, password := filepath.Join(t.TempDir(), "data"), filepath.Join(t.TempDir(), "password")
	harness.Check(t, os.WriteFile(password, []byte(postgresPassword), 0o600))
	initdb := asUser(filepath.Join(*tools, "bin/initdb"), "--no-sync", "--username=postgres", "--auth=scram-sha-256", "--pwfile="+password, "--locale=C", "--encoding=UTF8", data)
	if out, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	process, err := box.Start("postgres", asUser(filepath.Join(*tools, "bin/postgres"), "-D", data, "-h", "127.0.0.1", "-p", p.port, "-k", "", "-F", "--wal_level=logical"))
	harness.Check(t, err)
	t.Cleanup(process.Stop)
	harness.Check(t, process.Await(t.Context(), func(ctx context.Context) error {
		_, err := p.sql(ctx, "SELECT 1")
		return err
	}))
	return p
}

func (p postgres) sql(ctx context.Context, statements string) (string, error) {
	psql := exec.CommandContext(ctx, filepath.Join(*tools, "bin/psql"), "-XqAt", "-v", "ON_ERROR_STOP=1", "-h", "127.0.0.1", "-p", p.port, "-U", "postgres")
	psql.Env, psql.Stdin = []string{"PGPASSWORD=" + postgresPassword, "PGOPTIONS=-c client_min_messages=error"}, strings.NewReader(statements)
	out, err := psql.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", statements, err, out)
	}
	return strings.TrimSpace(string(out)), nil
}

func (p postgres) must(t *testing.T, statements string) string {
	t.Helper()
	out, err := p.sql(t.Context(), statements)
	harness.Check(t, err)
	return out
}

func (p postgres) setup(t *testing.T, e *harness.Env, c lifeCycle) {
	e.SetSecret("login", map[string]string{"password": "user-password-1", "conninfo": fmt.Sprintf("host=127.0.0.1 port=%s user=postgres password=%s", p.port, postgresPassword)})
	p.must(t, c.Setup)
}

func (p postgres) drift(t *testing.T, _ *harness.Env, c lifeCycle) { p.must(t, c.Drift) }

func (p postgres) read(t *testing.T, _ *harness.Env, c lifeCycle) (value, version string) {
	value, version, _ = strings.Cut(p.must(t, c.Read), "|")
	return value, version
}
