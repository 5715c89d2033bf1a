package release_test

import (
	"regexp"
	"strings"
	"testing"
)

var (
	commandLine   = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) {2,}[A-Z]`)
	flagLine      = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[a-z-]+)(.*)$`)
	statedDefault = regexp.MustCompile(`\(default ([^ )]+)`)
)

// TestCommandsAndFlags reads the help. The help does not give a flag's type, so the type is told by what it accepts.
func TestCommandsAndFlags(t *testing.T) {
	isolate(t)
	facts := flagsOf(t)
	for _, command := range commandLine.FindAllStringSubmatch(run(t, "", "--help").stdout, -1) {
		facts = append(facts, flagsOf(t, command[1])...)
	}
	hold(t, "flags.txt", facts)
}

func flagsOf(t *testing.T, command ...string) (facts []string) {
	output := func(args ...string) outcome { return run(t, "", append(command, args...)...) }
	for _, line := range flagLine.FindAllStringSubmatch(output("--help").stdout, -1) {
		shorthand, name, usage := line[1], line[2], line[3]
		subject := strings.Join(append(append([]string{"sql-agent"}, command...), name), " ")
		if shorthand != "" {
			facts = append(facts, subject+" is also "+shorthand)
		}
		if name == "--help" {
			continue
		}
		if stated := statedDefault.FindStringSubmatch(usage); stated != nil {
			facts = append(facts, subject+" defaults to "+stated[1])
		}
		// With --help, the flags are parsed and nothing is run.
		accepts := func(value string) bool { return output("--help", name+value).status == 0 }
		kind := typeOf(accepts)
		facts = append(facts, subject+" takes "+kind)
		// A shell's completion offers a flag again only if its values add up.
		completed := append(append([]string{"__complete"}, command...), name+"=1", "--")
		if strings.Contains(run(t, "", completed...).stdout, name+"\t") {
			facts = append(facts, subject+" may be repeated")
		}
	}
	return facts
}

func typeOf(accepts func(value string) bool) string {
	for _, probe := range [][2]string{
		{"", "no value"},
		{`=a"b`, "any text"},
		{"=a,b", "a list with commas"},
		{"=1.5", "a number"},
		{"=-7", "a whole number"},
		{"=7", "a whole number that is not negative"},
	} {
		if accepts(probe[0]) {
			return probe[1]
		}
	}
	return "an unknown kind of value"
}
