package harbor

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// The bounds of one list. The address is a tenant's to choose, so the server may be no Harbor at all.
const (
	pageSize     = 100 // Harbor refuses more.
	maxListItems = 100_000
	maxListBytes = 64 << 20
	listTimeout  = 5 * time.Minute
)

// items yields a collection page by page. An error is the last thing that it yields.
func items[T any](a api, path string, query url.Values) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		ctx, cancel := context.WithTimeout(a.ctx, listTimeout)
		defer cancel()
		p := pager{api: a, path: path, query: query.Encode()}
		p.ctx = ctx
		for more := true; more; {
			var page []T
			total, err := p.next(&page)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range page {
				if !yield(item, nil) {
					return
				}
			}
			// A route that has no pages gives everything at once.
			more = len(page) == pageSize && p.pages*pageSize != total
		}
	}
}

// A pager fetches the pages of one collection, within the bounds.
type pager struct {
	api
	path, query  string
	pages, bytes int
	last         []byte
}

// next decodes the next page, and returns the length of the collection, or 0 if Harbor does not say.
func (p *pager) next(page any) (total int, err error) {
	p.pages++
	target := strings.TrimSuffix(fmt.Sprintf("%s?page=%d&page_size=%d&%s", p.path, p.pages, pageSize, p.query), "&")
	answer, err := p.call(http.MethodGet, target, nil)
	if err != nil {
		return 0, err
	}
	total, _ = strconv.Atoi(answer.header.Get("X-Total-Count"))
	p.bytes += len(answer.body)
	switch {
	case p.pages > 1 && bytes.Equal(answer.body, p.last):
		return 0, fmt.Errorf("GET %q: the server gives the same page again; check that no proxy before Harbor drops the query", p.path)
	case p.bytes > maxListBytes || max(total, (p.pages-1)*pageSize) > maxListItems:
		return 0, fmt.Errorf("GET %q: the list is over the limit of %d items or %d MiB", p.path, maxListItems, maxListBytes>>20)
	}
	p.last = answer.body
	return total, answer.decode(page)
}

// list returns a whole collection.
func list[T any](a api, path string, query url.Values) ([]T, error) {
	var all []T
	for item, err := range items[T](a, path, query) {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

// first returns the first item of a collection that matches, or errGone.
func first[T any](a api, path string, query url.Values, match func(T) bool) (T, error) {
	for item, err := range items[T](a, path, query) {
		if err != nil || match(item) {
			return item, err
		}
	}
	return *new(T), errGone
}

// where narrows a list to the items whose key has a value. Harbor's query
// language cannot quote, so a value with its operators in it narrows nothing:
// callers compare what comes back.
func where(key, value string) url.Values {
	if value == "" || strings.ContainsAny(value, `,=~[]{}()\%+"'`) {
		return url.Values{}
	}
	return url.Values{"q": {key + "=" + value}}
}
