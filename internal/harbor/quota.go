package harbor

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

const (
	gib    = 1 << 30
	maxGiB = 1 << 20 // Harbor's largest quota is 1,024 TiB.
)

type quota struct {
	ID   int
	Hard struct{ Storage int64 }
}

// quotaOf is open only to administrators, and to robots with the right to read quotas.
func (a api) quotaOf(project int) (quota, error) {
	query := url.Values{"reference": {"project"}, "reference_id": {strconv.Itoa(project)}}
	return first(a, "/quotas", query, func(quota) bool { return true })
}

// limitOf returns the bytes that Harbor lets a project store: -1 for no limit, and 0 if it does not tell this login.
func (a api) limitOf(project int) (int64, error) {
	var summary struct{ Quota *quota }
	if err := a.get(pathTo("/projects", project)+"/summary", &summary); err != nil {
		return 0, err
	}
	if summary.Quota != nil {
		return summary.Quota.Hard.Storage, nil
	}
	// The summary has no quota when quotas are off, and for a login with no right to it in the project.
	q, err := a.quotaOf(project)
	switch {
	case errors.Is(err, errGone):
		return -1, nil
	case refused(err, http.StatusForbidden):
		return 0, nil
	case err != nil:
		return 0, err
	}
	if off, err := a.quotasOff(); off || err != nil {
		return -1, err
	}
	return q.Hard.Storage, nil
}

// quotasOff is false for a login that may not read the settings.
func (a api) quotasOff() (bool, error) {
	s, err := a.settings()
	if refused(err, http.StatusForbidden) {
		return false, nil
	}
	return s["quota_per_project_enable"].Value == false, err
}

func (a api) setQuota(project int, bytes int64) error {
	off, err := a.quotasOff()
	if err != nil {
		return err
	}
	if off {
		return errors.New("Harbor ignores storage_quota, since its quotas are turned off; turn them on or remove storage_quota")
	}
	q, err := a.quotaOf(project)
	if err == nil {
		err = a.put(pathTo("/quotas", q.ID), values{"hard": values{"storage": bytes}})
	}
	switch {
	case errors.Is(err, errGone):
		return errors.New("Harbor ignores storage_quota, since it made this project with no quota; remove storage_quota")
	case refused(err, http.StatusForbidden):
		return errors.New("Harbor ignores the storage_quota of all but system administrators; have one set the quota, log in as one, or remove storage_quota")
	}
	return err
}

// size declares a quota. It can be a fraction, because Harbor's portal also sets them in MiB.
func size(description string) *schema.Schema {
	s := field(schema.TypeFloat, description+" in GiB, or -1 for no limit. Left out, it is Harbor's to set.", kept)
	// Harbor takes 0 for its default, which may be no limit.
	s.ValidateFunc = func(value any, name string) ([]string, []error) {
		if n := as[float64](value); n != -1 && (n*gib < 1 || n > maxGiB) {
			return nil, []error{fmt.Errorf("%s must be above 0 and at most %d, or -1 for no limit", name, maxGiB)}
		}
		return nil, nil
	}
	return s
}

func (b block) bytes(name string) int64 {
	if gibibytes := as[float64](b.attribute(name)); gibibytes >= 0 {
		return int64(gibibytes * gib)
	}
	return -1
}

// toGiB keeps the argument as the user wrote it if it comes to the same bytes.
func (b block) toGiB(name string, bytes int64) any {
	switch {
	case b.bytes(name) == bytes:
		return b.attribute(name)
	case bytes < 0:
		return -1
	default:
		return float64(bytes) / gib
	}
}
