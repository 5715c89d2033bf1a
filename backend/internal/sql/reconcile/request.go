// Package reconcile sets two tables side by side, row for row, with a query that code writes and no model.
package reconcile

import (
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Request is two tables to compare.
type Request struct {
	Left, Right *source.Table
	// By names the column to match rows on, if the user did.
	By string
}

var (
	asking   = regexp.MustCompile(`^(?:please |can you |could you )?(?:compare|reconcile|what (?:is|are|s) (?:the )?differen(?:t|ces?) between|(?:show|find|list) (?:me )?(?:the )?differences? between) (.+)$`)
	matching = regexp.MustCompile(`^(.+) (?:by|on|using) (?:the )?(?:column )?(.+?)(?: column)?$`)
	padding  = strings.Fields("these those the my both two 2 file files sheet sheets table tables spreadsheet " +
		"spreadsheets list lists them and with to against vs versus csv tsv xlsx please")
)

// MayAsk is a quick look, which needs no tables.
func MayAsk(question string) bool { return asking.MatchString(words.Fold(question)) }

// Read finds the request in a question such as "compare these two files", which means the tables
// that came from files, or "compare a with b by invoice". Any other question is for the model.
func Read(question string, tables []*source.Table, files []string) (Request, bool) {
	asked := asking.FindStringSubmatch(words.Fold(question))
	if asked == nil {
		return Request{}, false
	}
	request, ok := pair(asked[1], tables, files)
	if parts := matching.FindStringSubmatch(asked[1]); !ok && parts != nil {
		request, ok = pair(parts[1], tables, files)
		request.By = parts[2]
		ok = ok && (named(request.Left, request.By) != nil || named(request.Right, request.By) != nil)
	}
	return request, ok
}

func named(table *source.Table, name string) *source.Column {
	for i, column := range table.Columns {
		if words.Squash(column.Name) == words.Squash(name) {
			return &table.Columns[i]
		}
	}
	return nil
}

func pair(phrase string, tables []*source.Table, files []string) (Request, bool) {
	var found []*source.Table
	for rest := phrase + " "; rest != ""; {
		var longest *source.Table
		size := 0
		for _, table := range tables {
			if name := words.Fold(table.Name) + " "; len(name) > size && strings.HasPrefix(rest, name) {
				longest, size = table, len(name)
			}
		}
		if word, _, _ := strings.Cut(rest, " "); longest != nil {
			found = append(found, longest)
		} else if size = len(word) + 1; !slices.Contains(padding, word) {
			return Request{}, false
		}
		rest = rest[size:]
	}
	if len(found) == 0 {
		if found = slices.DeleteFunc(slices.Clone(tables), func(table *source.Table) bool {
			return len(tables) > 2 && !slices.Contains(files, table.Name)
		}); len(found) == 2 {
			slices.SortStableFunc(found, func(a, b *source.Table) int {
				return slices.Index(files, a.Name) - slices.Index(files, b.Name)
			})
		}
	}
	if len(found) != 2 || found[0] == found[1] {
		return Request{}, false
	}
	return Request{Left: found[0], Right: found[1]}, true
}

// Suggest returns the question to offer where the last of the files has most of its columns in common with another table, or "".
func Suggest(tables []*source.Table, files []string) string {
	at := slices.IndexFunc(tables, func(table *source.Table) bool {
		return len(files) > 0 && table.Name == files[len(files)-1]
	})
	if at < 0 {
		return ""
	}
	for _, other := range tables {
		shared := slices.DeleteFunc(slices.Clone(tables[at].Columns), func(column source.Column) bool {
			return named(other, column.Name) == nil
		})
		if other != tables[at] && 2*len(shared) > len(tables[at].Columns) {
			return "Compare " + other.Name + " with " + tables[at].Name
		}
	}
	return ""
}
