package config

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source/server"
	"sqlqueryagent/backend/internal/source/sheet"
)

// Extras are the settings around a question that only flags and variables give.
type Extras struct {
	// Memory says whether notes are loaded and written. MemoryFile is empty unless one was named.
	Memory     bool
	MemoryFile string
	// Definitions is empty unless a file of them was named. IncludeAll sets their standing filters aside.
	Definitions string
	IncludeAll  bool
	// AuditLog is empty for no log.
	AuditLog string
	// Share, unless it is empty, outranks each database's own choice. Hide names more columns to hide, as
	// table.column or column.
	Share  privacy.Level
	Hide   []string
	DryRun bool
	// Added are sources to join to the database that is named. A server's URL may hold its password. Reading says how
	// to read spreadsheets, and outranks the choices that are remembered for each file.
	Added   []string
	Reading sheet.Choices
	// Tracing is nil unless it was asked for.
	Tracing *Tracing
}

// Tracing is where LangSmith traces go.
type Tracing struct {
	Endpoint, Project, Key string
}

// Extras returns those settings, which do not change after Load.
func (c *Config) Extras() Extras { return c.extras }

func resolveExtras(flags Overrides, env environment) (extras Extras, err error) {
	extras = Extras{
		MemoryFile: absolute(cmp.Or(flags.MemoryFile, env.get("SQL_AGENT_MEMORY_FILE").text)),
		AuditLog:   absolute(cmp.Or(flags.AuditLog, env.get("SQL_AGENT_AUDIT_LOG_FILE").text)),
		Share:      privacy.Level(strings.ToLower(flags.Share)), Hide: flags.Hide, DryRun: flags.DryRun,
		Definitions: absolute(flags.Definitions), IncludeAll: flags.IncludeAll,
	}
	if extras.Share != "" && !extras.Share.Valid() {
		return extras, problem.New(problem.BadSetting, "--share must be schema, samples or results.")
	}
	for _, name := range flags.Added {
		location, err := env.locate(value{name, "--db"})
		if err != nil {
			return extras, err
		}
		if !server.IsURL(location) {
			location = absolute(location)
		}
		extras.Added = append(extras.Added, location)
	}
	if extras.Reading, err = resolveReading(flags.Reading, flags.ReadingFile); err != nil {
		return extras, err
	}
	extras.Memory = !flags.NoMemory
	if extras.Memory && flags.MemoryFile == "" {
		if extras.Memory, err = switchedOn(env.get("SQL_AGENT_MEMORY_ENABLED"), true); err != nil {
			return extras, err
		}
	}
	extras.Tracing, err = resolveTracing(env)
	return extras, err
}

// readChoices reads a file as the window's preview saves it.
func readChoices(path string) (choices sheet.Choices, err error) {
	const maxSize = 4 << 20
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		decoder := json.NewDecoder(transform.NewReader(io.LimitReader(file, maxSize),
			unicode.BOMOverride(transform.Nop)))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&choices)
	}
	if err != nil {
		return choices, problem.New(problem.BadSetting,
			"The file given with --reading cannot be used (%v). Save it again from the window’s preview.", err)
	}
	return choices, nil
}

func resolveReading(given sheet.Choices, path string) (sheet.Choices, error) {
	if path != "" {
		saved, err := readChoices(path)
		if err != nil {
			return given, err
		}
		given = sheet.Choices{
			Encoding: cmp.Or(given.Encoding, saved.Encoding), Separator: cmp.Or(given.Separator, saved.Separator),
			DateOrder: cmp.Or(given.DateOrder, saved.DateOrder), Decimal: cmp.Or(given.Decimal, saved.Decimal),
			Sheets: map[string]sheet.TableChoices{},
		}
		maps.Copy(given.Sheets, saved.Sheets)
	}
	given.DateOrder = sheet.Reading(strings.ToLower(string(given.DateOrder)))
	given.Decimal = sheet.Reading(strings.ToLower(string(given.Decimal)))
	if strings.EqualFold(given.Separator, "tab") || given.Separator == `\t` {
		given.Separator = "\t"
	}
	switch {
	case !slices.Contains([]sheet.Reading{"", sheet.DayFirst, sheet.MonthFirst}, given.DateOrder):
		return given, problem.New(problem.BadSetting, "--date-order must be dmy or mdy.")
	case !slices.Contains([]sheet.Reading{"", sheet.Point, sheet.Comma}, given.Decimal):
		return given, problem.New(problem.BadSetting, "--decimal must be point or comma.")
	case len(given.Separator) > 1 || strings.ContainsAny(given.Separator, "\"\r\n"):
		return given, problem.New(problem.BadSetting, "--separator must be tab, or one plain character such as ; or |.")
	}
	return given, nil
}

func resolveTracing(env environment) (*Tracing, error) {
	if on, err := switchedOn(env.get("LANGSMITH_TRACING"), false); !on {
		return nil, err
	}
	endpoint, key := env.get("LANGSMITH_ENDPOINT"), env.get("LANGSMITH_API_KEY")
	return &Tracing{
		Endpoint: cmp.Or(endpoint.text, "https://api.smith.langchain.com"),
		Project:  cmp.Or(env.get("LANGSMITH_PROJECT").text, appName),
		Key:      key.text,
	}, cmp.Or(checkAddress(endpoint), checkKey(key))
}

func switchedOn(given value, unset bool) (bool, error) {
	switch word := strings.ToLower(given.text); {
	case word == "":
		return unset, nil
	case slices.Contains([]string{"1", "true", "yes", "on"}, word):
		return true, nil
	case slices.Contains([]string{"0", "false", "no", "off"}, word):
		return false, nil
	}
	return false, problem.New(problem.BadSetting, "%s must be true or false.", given.source)
}

func absolute(path string) string {
	if full, err := filepath.Abs(expandHome(path)); err == nil && path != "" {
		return full
	}
	return path
}
