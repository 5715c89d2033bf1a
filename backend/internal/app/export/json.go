package export

import (
	"bufio"
	"encoding/json"
	"fmt"

	"sqlqueryagent/backend/internal/source"
)

// jsonWriter writes an array with an object on each line. A repeated name gets a number, so that no column is lost.
type jsonWriter struct {
	out   *bufio.Writer
	keys  [][]byte
	line  []byte
	begun bool
}

func (w *jsonWriter) Begin(columns []string) error {
	taken := map[string]bool{}
	for _, name := range columns {
		key := name
		for n := 2; taken[key]; n++ {
			key = fmt.Sprintf("%s (%d)", name, n)
		}
		encoded, _ := json.Marshal(key)
		taken[key], w.keys = true, append(w.keys, encoded)
	}
	return w.out.WriteByte('[')
}

func (w *jsonWriter) Row(row []source.Value) error {
	if w.line = w.line[:0]; w.begun {
		w.line = append(w.line, ',')
	}
	w.line, w.begun = append(w.line, "\n{"...), true
	for i, value := range row {
		cell, err := value.MarshalJSON()
		if err != nil {
			return err
		}
		w.line = append(append(append(append(w.line, w.keys[i]...), ':'), cell...), ',')
	}
	w.line[len(w.line)-1] = '}'
	_, err := w.out.Write(w.line)
	return err
}

func (w *jsonWriter) finish() (string, error) {
	_, err := w.out.WriteString("\n]\n")
	return "", err
}
