//go:build cgo

package engine

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

var (
	readingNodes   = []string{"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
	tableFunctions = regexp.MustCompile(`^(?:range|generate_series|unnest|repeat|json_each|json_tree|` +
		`pragma_table_info|pragma_version|pg_timezone_names|` +
		`duckdb_(?:tables|views|columns|constraints|indexes|schemas|types|functions|keywords))$`)
	effectful = []string{"nextval", "setval", "setseed", "write_log", "getenv", "json_serialize_plan"}
)

// approve has DuckDB parse a statement, and allows it only if its syntax tree does nothing but read. Opening the
// database read-only is not enough: COPY within WITH counts as a SELECT, and can overwrite the file itself.
func (c *conn) approve(ctx context.Context, statement guard.Statement) error {
	subject := statement.Text
	if statement.Tokens[0].Is("EXPLAIN") {
		subject = statement.Query
	}
	rows, err := c.all(ctx, "SELECT json_serialize_sql("+sqltoken.Quote(subject)+")")
	if err != nil {
		return err
	}
	var parsed struct {
		Error      bool
		Type       string `json:"error_type"`
		Message    string `json:"error_message"`
		Statements []any
	}
	switch err := json.Unmarshal([]byte(rows[0][0].Text), &parsed); {
	case parsed.Error && parsed.Type == "parser":
		return failure{message: "Parser Error: " + parsed.Message}
	case err != nil || parsed.Error || len(parsed.Statements) != 1:
		return guard.Would(guard.DoesOther)
	}
	return checkNode(parsed.Statements)
}

func checkNode(node any) error {
	switch node := node.(type) {
	case []any:
		for _, part := range node {
			if err := checkNode(part); err != nil {
				return err
			}
		}
	case map[string]any:
		kind, _ := node["type"].(string)
		switch called := functionName(node["function"]); {
		case strings.HasSuffix(kind, "_NODE") && !slices.Contains(readingNodes, kind):
			return guard.Would(guard.Effect(strings.TrimSuffix(kind, "_QUERY_NODE")))
		case kind == "TABLE_FUNCTION" && !tableFunctions.MatchString(called):
			return guard.Calls(called)
		case slices.Contains(effectful, functionName(node)):
			return guard.Calls(functionName(node))
		}
		for _, part := range node {
			if err := checkNode(part); err != nil {
				return err
			}
		}
	}
	return nil
}

func functionName(node any) string {
	fields, _ := node.(map[string]any)
	name, _ := fields["function_name"].(string)
	return strings.ToLower(name)
}
