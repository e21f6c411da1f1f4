package main

import (
	"fmt"
	"io"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// Each script has the shell run terrakind with the line so far in COMP_LINE, which kongplete answers.
var completionScripts = map[string]string{
	"bash": "complete -o default -C terrakind terrakind",
	"zsh":  "autoload -U +X bashcompinit && bashcompinit\ncomplete -o default -C terrakind terrakind",
	"fish": "complete -c terrakind -a '(COMP_LINE=(commandline -cp) terrakind)'",
}

func (c *completionCmd) Run(out io.Writer) error {
	_, err := fmt.Fprintln(out, completionScripts[c.Shell])
	return err
}
