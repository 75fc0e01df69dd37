package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionCommand) Help() string {
	return `Add one of these to the shell's start-up file:

  source <(schemascope completion bash)
  source <(schemascope completion zsh)
  schemascope completion fish | source`
}

// Each script asks __complete for the candidates, and offers files where there are none.
var completionScripts = map[string]string{
	"bash": `_schemascope() {
	COMPREPLY=($("$1" __complete -- "${COMP_WORDS[@]:1:COMP_CWORD}"))
}
complete -o default -F _schemascope schemascope
`,
	"zsh": `_schemascope() {
	compadd -- $("$words[1]" __complete -- "${(@)words[2,CURRENT]}") || _files
}
compdef _schemascope schemascope
`,
	"fish": `complete -c schemascope -a '(schemascope __complete -- (commandline -opc)[2..] (commandline -ct | string collect -a))'
`,
}

func (c *completionCommand) Run(ctx *kong.Context) error {
	_, err := fmt.Fprint(ctx.Stdout, completionScripts[c.Shell])
	return cannotWrite("to standard output", err)
}

// candidatesCommand lists what the last of some words could become.
type candidatesCommand struct {
	Words []string `arg:"" sep:"none"`
}

func (c *candidatesCommand) Run(ctx *kong.Context) error {
	before, partial := c.Words[:len(c.Words)-1], c.Words[len(c.Words)-1]
	var text strings.Builder
	for _, candidate := range candidates(ctx.Model, before, partial) {
		if strings.HasPrefix(candidate, partial) {
			text.WriteString(candidate + "\n")
		}
	}
	_, err := fmt.Fprint(ctx.Stdout, text.String())
	return cannotWrite("to standard output", err)
}

func candidates(app *kong.Application, before []string, partial string) (words []string) {
	command := app.DefaultCmd
	for _, child := range app.Leaves(true) {
		if len(before) == 0 && partial != "" {
			words = append(words, child.Name)
		} else if len(before) > 0 && (before[0] == child.Name || slices.Contains(child.Aliases, before[0])) {
			command = child
		}
	}
	for _, flag := range slices.Concat(app.Flags, command.Flags) {
		if len(before) > 0 && !flag.IsBool() && slices.Contains([]string{"--" + flag.Name, "-" + string(flag.Short)}, before[len(before)-1]) {
			return choices(command, flag.Value, partial)
		}
		if strings.HasPrefix(partial, "-") {
			words = append(words, "--"+flag.Name)
		}
	}
	for _, argument := range command.Positional {
		words = append(words, choices(command, argument, partial)...)
	}
	return words
}

// choices returns a value's enum, or the words of the variable that its "choices" tag names.
func choices(command *kong.Node, value *kong.Value, partial string) []string {
	list := value.Enum + command.Vars().CloneWith(value.Tag.Vars)[value.Tag.Get("choices")]
	words := regexp.MustCompile(`[\w-]+`).FindAllString(list, -1)
	for i := range words {
		words[i] = partial[:strings.LastIndex(partial, ",")+1] + words[i]
	}
	return words
}
