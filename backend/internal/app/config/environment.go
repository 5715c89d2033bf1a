package config

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/joho/godotenv"

	"sqlqueryagent/backend/internal/base/problem"
)

const dotEnvFile = ".env"

var reference = regexp.MustCompile(`\$\{(\w+)\}`)

// environment is the process's variables, over those of .env.
type environment struct {
	dotEnv map[string]string
}

// value is a setting as it was given. source names the flag or variable, for messages.
type value struct {
	text, source string
}

func readEnvironment() (environment, error) {
	// A folder named .env is a Python virtual environment, and holds no settings.
	if info, err := os.Stat(dotEnvFile); err != nil || info.IsDir() {
		return environment{}, nil //nolint:nilerr // most folders have no .env
	}
	content, err := os.ReadFile(dotEnvFile)
	if err != nil {
		return environment{}, problem.New(problem.BadSetting,
			"The .env file in the working folder cannot be read (%v). Check its permissions.", err)
	}
	// Editors on Windows add a byte order mark.
	text := strings.TrimPrefix(string(content), "\ufeff")

	// godotenv expands only the file's own variables, so define those of the process first.
	var definitions strings.Builder
	for _, match := range reference.FindAllStringSubmatch(text, -1) {
		outer := os.Getenv(match[1])
		if outer != "" && !strings.Contains(outer, "'") && !strings.HasSuffix(outer, `\`) {
			definitions.WriteString(match[1] + "='" + outer + "'\n")
		}
	}
	variables, err := godotenv.Unmarshal(definitions.String() + text)
	if err != nil {
		// The message leaves err out, because it quotes the rest of the file, keys and all.
		return environment{}, problem.New(problem.BadSetting,
			"The .env file in the working folder cannot be read at line %d. "+
				"Write each line as NAME=value, and close any quotes.",
			firstBadLine(text))
	}
	return environment{variables}, nil
}

// firstBadLine is the line after the longest start of text that parses.
func firstBadLine(text string) int {
	lines := strings.SplitAfter(text, "\n")
	for good := len(lines) - 1; good > 0; good-- {
		if _, err := godotenv.Unmarshal(strings.Join(lines[:good], "")); err == nil {
			return good + 1
		}
	}
	return 1
}

// get returns the first of the variables that is set. An empty one counts as unset.
func (e environment) get(names ...string) value {
	for _, name := range names {
		if text := strings.TrimSpace(os.Getenv(name)); text != "" {
			return value{text, name}
		}
	}
	for _, name := range names {
		// godotenv takes the comment in "NAME= # comment" for the value.
		if text := strings.TrimSpace(e.dotEnv[name]); text != "" && name != "" && !strings.HasPrefix(text, "# ") {
			return value{text, name + " in .env"}
		}
	}
	return value{}
}

// expandHome does for a leading ~ what a shell would have, had the path gone through one.
func expandHome(path string) string {
	rest, found := strings.CutPrefix(path, "~")
	home, err := os.UserHomeDir()
	if !found || err != nil || rest != "" && !os.IsPathSeparator(rest[0]) {
		return path
	}
	return filepath.Join(home, rest)
}
