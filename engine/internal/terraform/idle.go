package terraform

import (
	"crypto/sha256"
	"encoding/json"
	"time"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

// A plan can also depend on the time, or on what the provider looks up for it. So an empty one stands only this long.
const (
	idlePolls = 5
	idleTime  = time.Hour
)

// An idlePlan is the last plan, if that was empty and taught the state nothing. Planning is half of a poll's work.
type idlePlan struct {
	inputs [16]byte
	// until is in Unix seconds, since every resource keeps one of these.
	until int64
	polls int
}

// planInputs stands for all that a plan is made from. The record has the state that was just read.
func (c *Client) planInputs(f lifecycle.Facts) [16]byte {
	hash := sha256.New()
	// All of these can be encoded, and a hash takes it all.
	_ = json.NewEncoder(hash).Encode(struct {
		Spec       string
		Connection lifecycle.Connection
		Object     lifecycle.Object
		Record     lifecycle.Record
	}{c.spec.Digest, c.facts, f.Object, f.Record})
	return [16]byte(hash.Sum(nil))
}

// stands reports whether the plan can serve once more, and counts that.
func (p *idlePlan) stands(inputs [16]byte, now time.Time) bool {
	p.polls++
	return p.inputs == inputs && p.polls <= idlePolls && now.Unix() < p.until
}
