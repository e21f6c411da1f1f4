package harbor

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

func TestAListHasBounds(t *testing.T) {
	for name, c := range map[string]struct {
		item     func(page int64) string
		total    string
		maxPages int64
		want     string
	}{
		"the same page": {func(int64) string { return `{"id":1}` }, "", 2, "the same page again"},
		"no end":        {func(page int64) string { return fmt.Sprintf(`{"id":%d}`, page) }, "", 1002, "over the limit"},
		"a huge total":  {func(int64) string { return `{"id":1}` }, "99999999", 1, "over the limit"},
		"huge items": {
			func(page int64) string { return fmt.Sprintf(`{"id":%d,"x":"%s"}`, page, strings.Repeat("x", 100_000)) }, "", 7, "over the limit",
		},
	} {
		var pages atomic.Int64
		url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/labels") {
				item := c.item(pages.Add(1))
				w.Header().Set("X-Total-Count", c.total)
				fmt.Fprint(w, "[", strings.Repeat(item+",", pageSize-1), item, "]")
			}
		}))
		settings := values{"url": url, "bearer_token": "token"}
		client, err := configure(t.Context(), block{func(name string) any { return settings[name] }})
		must(t, err)
		if _, err := list[label](client.api(t.Context()), "/labels", nil); err == nil || !strings.Contains(err.Error(), c.want) || pages.Load() > c.maxPages {
			t.Errorf("%s: %v after %d pages", name, err, pages.Load())
		}
	}
}

func TestErrorsHaveNamesOnlyInQuotes(t *testing.T) {
	tf := start(t)
	tf.create("project", `{name: forbidden-503}`)
	wantError(t, tf.new("project").apply(`{name: forbidden-503}`), `POST "/projects": HTTP 409 Conflict: "The project named forbidden-503 already exists"`)
	project := tf.imported("project", "/projects/2")
	tf.fake.Throttle(1)
	wantError(t, project.refresh(), `GET "/projects/2": HTTP 429 Too Many Requests`)
	must(t, project.refresh())
}

func TestAnErrorRepeatsHarborsWordsUnescaped(t *testing.T) {
	wantError(t, newRefusal("POST", http.StatusBadRequest, []byte(`{"errors":[{"message":"bad: a\"b\\c"}]}`)), `bad: a"b\c`)
}
