package records

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// readAll gives each row in the form "2:a|b", where 2 is its line.
func readAll(reader Reader) (rows []string, err error) {
	for {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return rows, err
		}
		rows = append(rows, fmt.Sprintf("%d:%s", record.Line, strings.Join(record.Cells, "|")))
	}
}

func readText(t *testing.T, content, separator string) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "sales.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	book, err := Open(path, Options{Separator: separator})
	if err != nil {
		t.Fatal(err)
	}
	text, err := book.Open(0)
	if err != nil {
		t.Fatal(err)
	}
	defer text.Close()
	rows, err := readAll(text)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestTextIsSplitIntoRowsThatKnowTheirLines(t *testing.T) {
	for _, c := range []struct{ content, separator, want string }{
		{"a,b\n\"x\r\ny\",1\n\nz,", "", "1:a|b 2:x\r\ny|1 4: 5:z|"},
		{"sep=;\na,b;c\n", "", "2:a,b|c"},
		{"sep=;\na,b;c\n", ",", "2:a|b;c"},
		{"name,tags\nx,a;b;c\ny,d\n", "", "1:name|tags 2:x|a;b;c 3:y|d"},
		{"name;price, net\nx;1,5\n", "", "1:name|price, net 2:x|1,5"},
		{"city\nOslo\nParis, Texas\nRome\n", "", "1:city 2:Oslo 3:Paris, Texas 4:Rome"},
	} {
		if got := strings.Join(readText(t, c.content, c.separator), " "); got != c.want {
			t.Errorf("%q: got %q, want %q", c.content, got, c.want)
		}
	}
}

// A file is read in chunks. The first chunk ends here at each byte of a row in turn: inside a doubled quote,
// inside a letter of several bytes, and between CR and LF.
func TestARowSurvivesTheEndOfAChunk(t *testing.T) {
	const row, want = "\"a\"\"\n€\",b\r\n", "2:a\"\n€|b 4:c|d"
	for cut := range len(row) + 1 {
		first := strings.Repeat("x", chunkSize-cut-1) + "\n"
		if got := strings.Join(readText(t, first+row+"c,d", ",")[1:], " "); got != want {
			t.Errorf("cut after %d bytes: got %q, want %q", cut, got, want)
		}
	}
}
