package harbor

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/terrakind/terrakind/internal/textfile"
)

const maxCredentialsBytes = 64 << 10

// credentials are keyed as the docs have it, in any letter case.
type credentials struct {
	URL         string `json:"url"`
	Username    string `json:"username"`
	Password    string `json:"password"`
	BearerToken string `json:"bearer_token"`
	RobotPrefix string `json:"robot_prefix"`
	Insecure    bool   `json:"insecure"`
}

// parseCredentials reads a JSON or YAML object. Its errors never quote the content.
func parseCredentials(data []byte) (c credentials, err error) {
	if len(data) > maxCredentialsBytes {
		return c, fmt.Errorf("larger than %d KiB, which no credentials are", maxCredentialsBytes>>10)
	}
	text, err := textfile.Decode(data)
	if err == nil {
		// Decoding YAML straight into the struct would turn the password 0123 into "83".
		text, err = yaml.ToJSON(text)
	}
	if err == nil {
		err = json.Unmarshal(text, &c)
	}
	if err != nil {
		return c, explain(err, text)
	}
	c.Username, c.BearerToken = strings.TrimSpace(c.Username), strings.TrimSpace(c.BearerToken)
	c.Password, c.RobotPrefix = strings.TrimRight(c.Password, "\r\n"), strings.TrimRight(c.RobotPrefix, "\r\n")
	switch {
	case c.BearerToken != "":
	case c.Username == "":
		return c, errors.New("no username; give username and password, or bearer_token")
	case c.Password == "":
		return c, errors.New("no password; give username and password, or bearer_token")
	}
	return c, nil
}

// explain stands in for the decoders' errors, which can quote a password.
func explain(err error, text []byte) error {
	switch mistyped, _ := errors.AsType[*json.UnmarshalTypeError](err); {
	case mistyped == nil || mistyped.Field == "":
	case mistyped.Field == "insecure":
		return errors.New("insecure must be true or false, with no quotes")
	default:
		return fmt.Errorf("%s is not a string; put it in quotes", mistyped.Field)
	}
	problem := `not a JSON or YAML object such as {"url": "...", "username": "...", "password": "..."}`
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		problem += fmt.Sprintf("; see line %d", 1+strings.Count(string(text[:syntax.Offset]), "\n"))
	}
	return errors.New(problem)
}

func (c credentials) secrets() []string {
	return slices.DeleteFunc([]string{c.Password, c.BearerToken}, func(s string) bool { return s == "" })
}
