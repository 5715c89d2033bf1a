package trino

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/trinodb/trino-go-client/trino"

	"sqlqueryagent/backend/internal/source"
)

func valueOf(column *sql.ColumnType, cell any) source.Value {
	switch value := cell.(type) {
	case bool:
		return source.BooleanValue(value)
	case int64:
		return source.IntegerValue(value)
	case float64:
		return source.RealValue(value)
	case []byte:
		return source.BlobValue(len(value))
	case time.Time:
		return source.TextValue(value.Format(layout(column)))
	case string:
		switch name := column.DatabaseTypeName(); {
		case strings.HasPrefix(name, "DECIMAL"), name == "NUMBER":
			return source.ExactValue(value)
		case strings.HasPrefix(name, "CHAR"):
			// A char(n) value is padded to its length with spaces that mean nothing.
			value = strings.TrimRight(value, " ")
		}
		return source.TextValue(value)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(plain(cell)) != nil {
		return source.TextValue(fmt.Sprint(cell))
	}
	return source.TextValue(strings.TrimSpace(text.String()))
}

// layout returns the time layout that matches how Trino casts the column to text,
// except that a time zone is written as its offset.
func layout(column *sql.ColumnType) string {
	name, clock := column.DatabaseTypeName(), time.TimeOnly
	if digits, _, _ := column.DecimalSize(); digits > 0 {
		clock += "." + strings.Repeat("0", min(int(digits), 9))
	}
	if strings.HasSuffix(name, "WITH TIME ZONE") {
		clock += "-07:00"
	}
	switch {
	case name == "DATE":
		return time.DateOnly
	case strings.HasPrefix(name, "TIMESTAMP"):
		return time.DateOnly + " " + clock
	}
	return clock
}

// plain turns the rows within an array, a map or a row into what JSON can hold.
func plain(cell any) any {
	switch value := cell.(type) {
	case trino.Row:
		fields := map[string]any{}
		for i := range value.Len() {
			fields[value.Name(i)] = plain(value.Value(i))
		}
		return fields
	case []any:
		for i := range value {
			value[i] = plain(value[i])
		}
	case map[string]any:
		for key := range value {
			value[key] = plain(value[key])
		}
	}
	return cell
}
