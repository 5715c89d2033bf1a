// Package sample writes made-up databases, for trying the app without data of one's own.
package sample

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/scratch"
)

//go:embed shop.sql company.sql finance.sql messy.sql cards
var files embed.FS

// Kind is one of the samples.
type Kind struct {
	// Title says in a word or two what the sample is about.
	Name, Title string
	// Questions are examples that the sample answers well.
	Questions []string

	tables   func(today time.Time) []table
	hasCards bool
}

// Shop is the default sample. Its orders cover three whole calendar years and the current
// one up to today. Within a year, a later today only adds rows and settles pending orders.
var Shop = Kind{Name: "shop", Title: "shop", tables: shopTables, Questions: []string{
	"How many orders were placed last month?",
	"Which five products have sold the most units?",
	"How many customers are there in each country?",
	"What was the total of paid orders in each month?",
}}

var company = Kind{Name: "company", Title: "company", tables: companyTables, Questions: []string{
	"How many employees are there?",
	"What is the average salary in each department?",
	"Which five employees have the highest salary?",
	"How many employees were hired in each year?",
}}

var finance = Kind{Name: "finance", Title: "bank", tables: financeTables, hasCards: true, Questions: []string{
	"How much is still owed on open loans?",
	"What is the total balance for each account type?",
	"How many customers are there in each segment?",
	"How much did customers spend in each month?",
}}

var messy = Kind{Name: "messy", Title: "messy data", tables: messyTables, Questions: []string{
	"What was our revenue last month?",
	"How many accounts are there in each country?",
	"How many subscribers do we have?",
	"How many tickets were opened for each topic?",
}}

// Find returns the sample of a name, in any letter case.
func Find(name string) (Kind, error) {
	for _, kind := range []Kind{Shop, company, finance, messy} {
		if strings.EqualFold(kind.Name, name) {
			return kind, nil
		}
	}
	return Kind{}, problem.New(problem.BadSetting,
		"There is no sample called %q. Choose shop, company, finance or messy.", name)
}

// Write creates the sample at path, with any missing parent folders, and its skill cards beside it.
//
// The file appears complete or not at all. Without overwrite, an existing file
// is left alone and reported as problem.BadInput. An existing card is always kept.
func (k Kind) Write(ctx context.Context, path string, today time.Time, overwrite bool) error {
	if info, err := os.Stat(path); err == nil {
		if info.IsDir() {
			return problem.New(problem.BadInput, "%s is a folder. Give the name of a file to write.", path)
		}
		if !overwrite {
			return problem.New(problem.BadInput,
				"%s already exists. Choose another name, or add --overwrite to replace it.", path)
		}
	}
	year, month, day := today.Date()
	err := k.replace(ctx, path, time.Date(year, month, day, 0, 0, 0, 0, time.UTC))
	if err == nil && k.hasCards {
		err = writeCards(knowledge.SkillFolder(path))
	}
	if ctx.Err() != nil && err != nil {
		return ctx.Err()
	}
	if err != nil && !problem.Is(err, problem.BadFile) {
		return problem.New(problem.BadFile,
			"The sample could not be written to %s (%v). Choose another place.", path, err)
	}
	return err
}

func (k Kind) replace(ctx context.Context, path string, today time.Time) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	// The database is built in a temporary folder, because a temporary file would not get ordinary permissions.
	drafts := scratch.New(folder, ".sample-")
	temporary, err := drafts.Path()
	if err != nil {
		return err
	}
	defer drafts.Remove()

	draft := filepath.Join(temporary, "sample.db")
	schema, _ := files.ReadFile(k.Name + ".sql")
	write := store
	if strings.EqualFold(filepath.Ext(path), ".duckdb") {
		draft, write = filepath.Join(temporary, filepath.Base(path)), storeInDuckDB
	}
	if err := write(ctx, draft, string(schema), k.tables(today)); err != nil {
		return err
	}
	// An engine would replay an earlier database's journal into the new one.
	for _, suffix := range []string{"-wal", "-shm", "-journal", ".wal"} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.Rename(draft, path)
}

func writeCards(folder string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	cards, _ := files.ReadDir("cards")
	for _, card := range cards {
		path := filepath.Join(folder, card.Name())
		if _, err := os.Lstat(path); err == nil {
			continue
		}
		content, _ := files.ReadFile("cards/" + card.Name())
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
