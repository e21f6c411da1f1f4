package aws

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/terrakind/terrakind/apis/aws/v1beta1"
)

// maxTokenFiles bounds the descriptors that tenants can make us hold.
const maxTokenFiles = 1024

// tokenFiles holds an open file without a name for each Secret's token, so no
// token outlives the process. None is closed: a plugin that still reads its
// descriptor would get the next file to be opened.
var tokenFiles = struct {
	sync.Mutex
	byOrigin map[string]*heldToken
}{byOrigin: map[string]*heldToken{}}

type heldToken struct {
	file  *os.File
	token string
}

// secretToken signs in with a web identity token from a Secret. The plugin gets
// it as a file that follows the Secret, because a create can outlast both its
// session and the token that the session began with.
func secretToken(identity *v1beta1.WebIdentity, origin, token string) (signIn, error) {
	path, err := holdToken(origin, token)
	if err != nil {
		return signIn{}, fmt.Errorf("cannot pass the token in %s to the plugin: %w", origin, err)
	}
	in := exchange(identity, "web_identity_token_file", path)
	if path == "" {
		in = exchange(identity, "web_identity_token", token)
	}
	in.origin, in.secrets = origin, []string{token}
	// The plugin ignores the variable, but other settings mean another instance.
	// New work must not go on in a session that an earlier token opened.
	in.env = map[string]string{"TERRAKIND_TOKEN": fmt.Sprintf("%x", sha256.Sum256([]byte(token)))}
	return in, nil
}

// holdToken returns the path of a file that has origin's latest token. It
// returns "" past the limit, and off Linux, where only short commands run.
func holdToken(origin, token string) (string, error) {
	tokenFiles.Lock()
	defer tokenFiles.Unlock()
	held := tokenFiles.byOrigin[origin]
	if held == nil {
		if runtime.GOOS != "linux" || len(tokenFiles.byOrigin) >= maxTokenFiles {
			return "", nil
		}
		file, err := os.CreateTemp("", "terrakind-token-")
		if err != nil {
			return "", err
		}
		if err := os.Remove(file.Name()); err != nil {
			return "", errors.Join(err, file.Close())
		}
		held = &heldToken{file: file}
		tokenFiles.byOrigin[origin] = held
	}
	if held.token != token {
		_, err := held.file.WriteAt([]byte(token), 0)
		if err := errors.Join(err, held.file.Truncate(int64(len(token)))); err != nil {
			return "", err
		}
		held.token = token
	}
	return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), held.file.Fd()), nil
}
