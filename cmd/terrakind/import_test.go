package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestImportWritesBothFilesOrNeither(t *testing.T) {
	const state = `{"version": 4, "resources": [{"type": "harbor_user", "name": "dev", "provider": "provider[\"example.com/a/harbor\"]",
		"instances": [{"attributes": {"id": "/users/3", "username": "dev", "password": "Pass-word-1"}}]}]}`
	dir := t.TempDir()
	c := importCmd{State: filepath.Join(dir, "my.tfstate"), Out: filepath.Join(dir, "out")}
	resources, secrets := filepath.Join(c.Out, "resources.yaml"), filepath.Join(c.Out, "secrets.yaml")
	run := func(text string) error {
		if err := os.WriteFile(c.State, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return c.Run(t.Context(), io.Discard, &kong.Context{Kong: &kong.Kong{Stderr: io.Discard}})
	}
	refuses := func(text, cause, absent string) {
		t.Helper()
		if err := run(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
		if _, err := os.Stat(absent); err == nil {
			t.Errorf("after %q there is a %s", cause, absent)
		}
	}

	refuses(state[:50], "my.tfstate: it is truncated", c.Out)
	refuses(strings.Replace(state, "harbor_user", "harbor_boat", 1), "harbor_boat.dev: provider-harbor has no kind", c.Out)
	if err := run(state); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(secrets); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the Secrets' file is %v, %v", info, err)
	}
	if err := os.Remove(resources); err != nil {
		t.Fatal(err)
	}
	refuses(state, "secrets.yaml exists", resources)
}

// printImport imports one resource of that provider and type, with no --out.
func printImport(t *testing.T, c importCmd, provider, typ, attributes string) (printed string, err error) {
	t.Helper()
	c.State = filepath.Join(t.TempDir(), "my.tfstate")
	state := `{"version": 4, "resources": [{"type": "` + typ + `", "name": "a", "provider": "provider[\"example.com/a/` + provider + `\"]",
		"instances": [{"attributes": {` + attributes + `}}]}]}`
	if err := os.WriteFile(c.State, []byte(state), 0o600); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	err = c.Run(t.Context(), &out, &kong.Context{Kong: &kong.Kong{Stderr: &out}})
	return out.String(), err
}

func TestImportPrintsSecretsOnlyWhenAsked(t *testing.T) {
	for field, c := range map[string]struct{ provider, typ, attributes, printed string }{
		"password": {"harbor", "harbor_user", `"id": "/users/3", "username": "dev", "password": "Marker"`, "TWFya2Vy"},
		"userData": {"aws", "aws_instance", `"id": "i-1", "user_data": "Marker"`, "Marker"},
	} {
		t.Run(field, func(t *testing.T) {
			t.Parallel()
			out, err := printImport(t, importCmd{}, c.provider, c.typ, c.attributes)
			if out != "" || err == nil || !strings.Contains(err.Error(), c.typ+".a: "+field) || strings.Contains(err.Error(), "Marker") {
				t.Errorf("unasked, it printed %q and said %v", out, err)
			}
			if out, err = printImport(t, importCmd{ShowSecrets: true}, c.provider, c.typ, c.attributes); err != nil || !strings.Contains(out, c.printed) {
				t.Errorf("asked, it printed %q and said %v", out, err)
			}
		})
	}
}

func TestImportKeepsWhatADeleteAndAProtectionGoBy(t *testing.T) {
	t.Parallel()
	out, err := printImport(t, importCmd{}, "aws", "aws_db_instance", `"id": "db-1", "identifier": "main", "skip_final_snapshot": false,
		"delete_automated_backups": false, "final_snapshot_identifier": "last", "deletion_protection": true, "publicly_accessible": false`)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"skipFinalSnapshot: false", "deleteAutomatedBackups: false", "finalSnapshotIdentifier: last", "deletionProtection: true", "publiclyAccessible: false",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("the manifest lacks %q:\n%s", want, out)
		}
	}
}
