package lifecycle

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"
)

// A Record is all that must be remembered about a resource. It is stored as
// JSON. Fields can be added to it, and any other change needs a new format and a migration.
//
// Records are copied by value: replace a slice, map or pointer, never change what it holds.
type Record struct {
	// Scope is where the resource lives. The record is not used for any other.
	Scope Scope `json:"scope"`
	// Name is the external name. Aliases are the earlier values of the
	// annotation, which a composition or GitOps tool may keep restoring.
	Name    string   `json:"name,omitempty"`
	Aliases []string `json:"aliases,omitempty"`
	// NameArgument is the last value of that argument, which is its default from then on.
	NameArgument string `json:"nameArgument,omitempty"`

	State
	Standing
	// Former is the last resource that vanished or was let go. Should it come
	// back, its state has the secrets that the cloud shows only once.
	Former *Former `json:"former,omitempty"`

	// Deposed is the resource that this one replaces, from the start of its create until the old one has gone.
	Deposed *Deposed `json:"deposed,omitempty"`

	// Claims are the keys under which the object owns its resource.
	Claims []string `json:"claims,omitempty"`
	// Rival is set while another object owns what this one names.
	Rival *Rival `json:"rival,omitempty"`
	// Barred has the keys of a rival in another namespace whose resource seemed gone, until a create proves that.
	Barred []string `json:"barred,omitempty"`
	// NameUnchecked is set if the object came with an external name and an open create, and only the create has been looked for.
	NameUnchecked bool `json:"nameUnchecked,omitempty"`

	// Operation is set from before the provider is asked to apply until it has answered.
	Operation *Operation `json:"operation,omitempty"`
	// Intent is set from before a create until it is known what that made.
	Intent *Intent `json:"intent,omitempty"`
	// Last is the latest operation, until a plan is empty.
	Last Attempt `json:"last,omitzero"`
	// Replacing is the digest of the spec for which a replacement was allowed,
	// until it is made. Replaced then has it until a plan is empty.
	Replacing string `json:"replacing,omitempty"`
	Replaced  string `json:"replaced,omitempty"`
	// Deleted is set by a delete that succeeded. Some resources would still read as existing.
	Deleted bool `json:"deleted,omitempty"`

	// Key makes digests useless for guessing a secret.
	Key []byte `json:"key,omitempty"`
	// Applied counts the plans that were carried out, so that an approval is used only once.
	Applied int `json:"applied,omitempty"`
}

// A State is Terraform's state of a resource, with what planning has learned
// about it. This package only moves it about.
type State struct {
	// Type is set once the state has been moved to the type that its resource was renamed to.
	Type          string `json:"type,omitempty"`
	SchemaVersion int64  `json:"schemaVersion,omitempty"`
	// Attributes is empty if the resource does not exist.
	Attributes      json.RawMessage `json:"attributes,omitempty"`
	Private         []byte          `json:"private,omitempty"`
	IdentityVersion int64           `json:"identityVersion,omitempty"`
	Identity        []byte          `json:"identity,omitempty"`

	// Settled is set by the first plan. Until then, Named has the paths that the
	// spec named at creation. For a kind that is part of something else, it goes
	// on to have those of the last spec that was applied.
	Settled bool     `json:"settled,omitempty"`
	Named   []string `json:"named,omitempty"`
	// CloudFilled has the paths that are left to the cloud until the spec names them.
	CloudFilled []string `json:"cloudFilled,omitempty"`
	// WriteOnly describes, by path, the write-only values that were last sent.
	WriteOnly map[string]Sent `json:"writeOnly,omitempty"`
	// Owed has, for an update that may not have taken effect, the earlier value of each argument that it changed.
	Owed map[string]json.RawMessage `json:"owed,omitempty"`
	// Assumed has the secrets that an adopted resource is only taken to have,
	// and Withdrawn those that the resource once had and has no more.
	Assumed   []string `json:"assumed,omitempty"`
	Withdrawn []string `json:"withdrawn,omitempty"`
	// Written is set from an apply until a read shows what the cloud made of it.
	// Rewritten then has, by path, the values that it keeps in a form of its own.
	Written   *Written           `json:"written,omitempty"`
	Rewritten map[string]Rewrite `json:"rewritten,omitempty"`
	// Reached has, by path, the last version that a spec asked for and the cloud had, for versions that the cloud raises by itself.
	Reached map[string]string `json:"reached,omitempty"`
	// Content stands for what the resource last fetched through a reference, such as a function's code.
	Content string `json:"content,omitempty"`
}

// Written has digests: of the spec that was applied and, for an update, of the value that each path had before.
type Written struct {
	Spec   string            `json:"spec"`
	Before map[string]string `json:"before,omitempty"`
}

// A Rewrite has the digests of a value that was sent, and of what the cloud made of it.
type Rewrite struct {
	Sent string `json:"sent"`
	Got  string `json:"got"`
}

// Exists reports whether the state describes a resource.
func (s *State) Exists() bool { return len(s.Attributes) > 0 }

// Sent stands for a write-only value.
type Sent struct {
	Digest string `json:"digest"`
	// Changes is how far the argument's version was raised.
	Changes int64 `json:"changes,omitempty"`
}

// A Standing is what is known of a resource beside its state. It goes when the resource does.
type Standing struct {
	// Created is when the create ended. It is zero for an adopted resource.
	Created time.Time `json:"created,omitzero"`
	// Recalled is that of the create's intent.
	Recalled bool `json:"recalled,omitempty"`
	// Fingerprint tells the resource from another of the same name. It is empty if nothing does.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Unseen is set until a read has shown the resource, and Starting until one has shown it healthy.
	Unseen   bool `json:"unseen,omitempty"`
	Starting bool `json:"starting,omitempty"`
	// Shown is when a read first showed it.
	Shown time.Time `json:"shown,omitzero"`
	// Unclaimed has the keys that only the create's answer could give, until they are claimed.
	Unclaimed []string `json:"unclaimed,omitempty"`
	// Partial marks a resource whose create did not finish.
	Partial bool `json:"partial,omitempty"`
	// CreateFailure has the cloud's words, if it reported that the create failed.
	CreateFailure string `json:"createFailure,omitempty"`
	// AnswerLost is set if the resource is ours, and the answer to its create is not in the state.
	AnswerLost bool `json:"answerLost,omitempty"`
	// Twins are the other resources that carry this one's owner tag.
	Twins         []string `json:"twins,omitempty"`
	TwinsAccepted bool     `json:"twinsAccepted,omitempty"`
	// Collides is the digest of a spec whose resource the cloud has refused as a duplicate while this one was there.
	Collides string `json:"collides,omitempty"`
}

// A Former is a resource that the record no longer stands for.
type Former struct {
	Name string `json:"name"`
	State
	Standing
}

// A Scope is a place in a cloud, and the way to it.
type Scope struct {
	// ProviderConfig is its kind and name.
	ProviderConfig string `json:"providerConfig,omitempty"`
	Account        string `json:"account,omitempty"`
	Region         string `json:"region,omitempty"`
}

// A Rival is what an object has learned by being refused a resource.
type Rival struct {
	Keys []string `json:"keys"`
	// Heir is set if the owner was in this namespace and had the resource, so
	// this object may take over. Barred is set if it was in another.
	Heir   bool `json:"heir,omitempty"`
	Barred bool `json:"barred,omitempty"`
	// Fingerprint is that of the resource then. An heir does not inherit another that has its name since.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// An Action is what a plan does.
type Action string

// The actions. A Replace operation is the delete with which a replacement
// begins, and Retire the one with which it ends if the new resource was made first.
const (
	Create  Action = "Create"
	Update  Action = "Update"
	Replace Action = "Replace"
	Delete  Action = "Delete"
	Retire  Action = "Retire"
)

// An Operation is an apply that has begun.
type Operation struct {
	Action  Action    `json:"action"`
	Started time.Time `json:"started"`
	// Process names the replica that runs it.
	Process string `json:"process"`
}

// An Intent says how to find what a create may have made.
type Intent struct {
	Started time.Time `json:"started"`
	// Annotation is the external name annotation that the resource had then.
	Annotation string `json:"annotation,omitempty"`
	// ID is what the resource would be imported by. It was absent before the create.
	ID string `json:"id,omitempty"`
	// Tag is the value of its owner tag.
	Tag string `json:"tag,omitempty"`
	// Unanswered is when it became clear that the outcome is open. No request has left since.
	Unanswered time.Time `json:"unanswered,omitzero"`
	// Answered is set once the cloud has refused or failed a tagged create, so all that can come of it is there and will soon show.
	Answered bool `json:"answered,omitempty"`
	// Failure has the cloud's words, if it accepted the create and then reported that it failed.
	Failure string `json:"failure,omitempty"`
	// Asked is set once the status has asked a person.
	Asked bool `json:"asked,omitempty"`
	// Recalled is set if the create began under a record that has been lost.
	Recalled bool `json:"recalled,omitempty"`
}

// An Attempt is an operation that has ended.
type Attempt struct {
	Action Action `json:"action"`
	// Inputs stands for the spec and the credentials, and Count is how often in a row they were tried.
	Inputs string    `json:"inputs"`
	Count  int       `json:"count"`
	Fields []string  `json:"fields,omitempty"`
	Ended  time.Time `json:"ended"`
	Error  *Error    `json:"error,omitempty"`
}

// Digest stands for data that may be secret.
func (r *Record) Digest(data ...[]byte) string {
	mac := hmac.New(sha256.New, r.Key)
	for _, part := range data {
		mac.Write(part)
	}
	return hex.EncodeToString(mac.Sum(nil)[:10])
}

// Made reports whether the resource comes of a create that began under this record. A Secret that
// the object does not control is then about an earlier resource, even one of the same name.
func (r *Record) Made() bool {
	if r.Intent != nil {
		return !r.Intent.Recalled
	}
	return !r.Created.IsZero() && !r.Recalled
}

// MayHaveMade reports whether the last create was refused for its name. That is also
// the answer that an SDK gets when it repeats a request whose first answer it has lost.
func (r *Record) MayHaveMade() bool {
	return !r.Exists() && r.Last.Action == Create && r.Last.Error != nil && r.Last.Error.Class == Taken
}

// dropResource records that there is no resource. What names it stays.
func (r *Record) dropResource() { r.State, r.Standing = State{}, Standing{} }

// shelveResource is dropResource for one that may turn out to be there still.
func (r *Record) shelveResource() {
	if r.Exists() {
		r.Former = &Former{Name: r.Name, State: r.State, Standing: r.Standing}
	}
	r.dropResource()
}
