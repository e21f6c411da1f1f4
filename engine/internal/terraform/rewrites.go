package terraform

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// A cloud may store a value in a form of its own, which the provider then plans to change back for ever. Two values
// count as one only if the cloud made the one of the other just now, and if it looks like a mere rewrite. The first
// alone would hide a value that the cloud ignored, and the second alone a key that someone added to a policy.

// sentNotes returns what the state must note of an update, to tell afterwards what the cloud made of it.
func (ch *Change) sentNotes() *lifecycle.Written {
	written := &lifecycle.Written{Spec: ch.client.spec.Digest, Before: map[string]string{}}
	for _, field := range ch.fields {
		if rewritable(field) {
			written.Before[field.Path] = ch.client.digest(value.Get(ch.read.Value, field.Path))
		}
	}
	if len(written.Before) == 0 {
		return nil
	}
	return written
}

func rewritable(field value.Change) bool {
	return field.Key == "" && field.Field.Settable() && !field.Field.Is(kind.Sensitive) && field.After.IsWhollyKnown()
}

// learn notes what the cloud has made of the values that were last sent, and reports whether there was any.
func (s *settler) learn(plan *Change) bool {
	written, learned := s.notes.Written, false
	if written == nil || written.Spec != s.spec.Digest {
		return false
	}
	for _, field := range plan.fields {
		got := s.digest(field.Before)
		before, sent := written.Before[field.Path]
		// After a create, all that the spec names was sent.
		if !rewritable(field) || (!sent && written.Before != nil) || got == before || !rewriteOf(field.Before, field.After) {
			continue
		}
		if rewrite := (lifecycle.Rewrite{Sent: s.digest(value.Get(s.config, field.Path)), Got: got}); s.notes.Rewritten[field.Path] != rewrite {
			rewritten := map[string]lifecycle.Rewrite{}
			maps.Copy(rewritten, s.notes.Rewritten)
			rewritten[field.Path], s.notes.Rewritten, learned = rewrite, rewritten, true
		}
	}
	return learned
}

// stillWritten keeps the note of an update for the values that the cloud does not show yet. A later difference in any other is drift.
func stillWritten(written *lifecycle.Written, plan *Change) *lifecycle.Written {
	if written == nil {
		return nil
	}
	before := maps.Clone(written.Before)
	maps.DeleteFunc(before, func(path, was string) bool {
		return !slices.ContainsFunc(plan.fields, func(field value.Change) bool { return field.Path == path && plan.client.digest(field.Before) == was })
	})
	if len(before) == 0 {
		return nil
	}
	return &lifecycle.Written{Spec: written.Spec, Before: before}
}

// equalPaths returns those at which the state has the config's value in another form, or a later version of it.
func (c *Client) equalPaths(config, state cty.Value, notes lifecycle.State) []string {
	var paths []string
	for path, rewrite := range notes.Rewritten {
		if rewrite == (lifecycle.Rewrite{Sent: c.digest(value.Get(config, path)), Got: c.digest(value.Get(state, path))}) {
			paths = append(paths, path)
		}
	}
	if path := c.existing.Distinct; path != "" {
		if name := value.Text(value.Get(config, path)); name != "" && ownSuffix.ReplaceAllString(value.Text(value.Get(state, path)), "") == name {
			paths = append(paths, path)
		}
	}
	for _, path := range c.provider.RisingVersions {
		if raised(value.Text(value.Get(config, path)), value.Text(value.Get(state, path)), notes.Reached[path]) {
			paths = append(paths, path)
		}
	}
	return paths
}

// raised reports whether the cloud has a later version than the wanted one by its own doing. It has
// not if a spec once asked for a later one too: the wanted one is then an edit that lowers it.
func raised(wanted, have, reached string) bool {
	later := func(text string) bool {
		ours, errOurs := version.ParseGeneric(wanted)
		theirs, errTheirs := version.ParseGeneric(text)
		return errOurs == nil && errTheirs == nil && theirs.Major() == ours.Major() && theirs.GreaterThan(ours)
	}
	return later(have) && (!later(reached) || strings.HasPrefix(reached, wanted+"."))
}

// reached notes each version of the spec that the cloud has, or has gone past. One that it refused can so be taken back.
func (c *Client) reached(config, state cty.Value, earlier map[string]string) map[string]string {
	var all map[string]string
	for _, path := range c.provider.RisingVersions {
		wanted, have := value.Text(value.Get(config, path)), value.Text(value.Get(state, path))
		if wanted != have && !raised(wanted, have, earlier[path]) {
			wanted = earlier[path]
		}
		if wanted == "" {
			continue
		}
		if all == nil {
			all = map[string]string{}
		}
		all[path] = wanted
	}
	return all
}

// rewriteOf reports whether got could be sent in the cloud's own spelling.
func rewriteOf(got, sent cty.Value) bool {
	switch ty := sent.Type(); {
	case got.IsNull() || sent.IsNull() || !got.Type().Equals(ty):
		return value.Empty(got) && value.Empty(sent)
	case ty == cty.String:
		return rewriteOfText(got.AsString(), sent.AsString())
	case ty.IsObjectType() || ty.IsMapType():
		theirs := got.AsValueMap()
		return got.LengthInt() == sent.LengthInt() && !slices.ContainsFunc(slices.Collect(maps.Keys(theirs)), func(key string) bool {
			ours, there := sent.AsValueMap()[key]
			return !there || !rewriteOf(theirs[key], ours)
		})
	case ty.IsListType() || ty.IsSetType():
		return pairOff(got.AsValueSlice(), sent.AsValueSlice(), ty.IsListType(), rewriteOf)
	default:
		return got.RawEquals(sent)
	}
}

// maxUnordered bounds the items that are each tried against all others.
const maxUnordered = 200

// pairOff reports whether each item has a partner of its own.
func pairOff[T any](got, sent []T, ordered bool, same func(got, sent T) bool) bool {
	if ordered || len(got) != len(sent) || len(got) > maxUnordered {
		return slices.EqualFunc(got, sent, same)
	}
	got = slices.Clone(got)
	for _, ours := range sent {
		i := slices.IndexFunc(got, func(theirs T) bool { return same(theirs, ours) })
		if i < 0 {
			return false
		}
		got = slices.Delete(got, i, i+1)
	}
	return true
}

func rewriteOfText(got, sent string) bool {
	var theirs, ours map[string]any
	if json.Unmarshal([]byte(got), &theirs) == nil && json.Unmarshal([]byte(sent), &ours) == nil {
		return withDefaults(theirs, ours)
	}
	plain := func(text string) string { return strings.ToLower(strings.TrimRight(strings.TrimSpace(text), "/.")) }
	longerVersion := sent != "" && strings.Trim(sent, "0123456789.") == "" && (strings.HasPrefix(got, sent+".") || strings.HasPrefix(got, sent+"-"))
	return plain(got) == plain(sent) || longerVersion
}

// withDefaults reports whether a JSON document is the one that was sent, with keys added. A list of one may stand for its item.
func withDefaults(got, sent any) bool {
	if ours, isObject := sent.(map[string]any); isObject {
		if theirs, both := got.(map[string]any); both {
			return !slices.ContainsFunc(slices.Collect(maps.Keys(ours)), func(key string) bool { return !withDefaults(theirs[key], ours[key]) })
		}
	}
	ours, oursIsList := sent.([]any)
	theirs, theirsIsList := got.([]any)
	switch {
	case oursIsList && theirsIsList:
		return pairOff(theirs, ours, false, withDefaults)
	case oursIsList:
		return len(ours) == 1 && withDefaults(got, ours[0])
	case theirsIsList:
		return len(theirs) == 1 && withDefaults(theirs[0], sent)
	}
	_, theirsIsObject := got.(map[string]any)
	_, oursIsObject := sent.(map[string]any)
	return !theirsIsObject && !oursIsObject && got == sent
}
