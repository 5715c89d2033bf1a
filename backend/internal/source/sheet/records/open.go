package records

import (
	"archive/zip"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Options say how to read a text file. What is left empty is detected.
type Options struct{ Encoding, Separator string }

var (
	delimitedEndings = []string{".csv", ".tsv", ".tab", ".txt"}
	jsonEndings      = []string{".json", ".jsonl", ".ndjson"}
	// Programs save HTML and delimited text under the ending .xls, since Excel opens those too.
	textEndings = slices.Concat(delimitedEndings, jsonEndings, []string{".xls", ".html", ".htm"})
)

func ending(name string) string { return strings.ToLower(filepath.Ext(name)) }

// Stem returns a file's name without its folder and its endings.
func Stem(path string) string {
	name := filepath.Base(path)
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	if (ending(name) == ".gz" || ending(name) == ".zip") && slices.Contains(textEndings, ending(stem)) {
		return Stem(stem)
	}
	return stem
}

// Recognises reports whether Open should read a file: a workbook of any name, or text whose name has a known ending,
// which may be packed with gzip or zip.
func Recognises(path string) bool {
	switch head := headOf(path); {
	case strings.HasPrefix(head, zipMark):
		packed, err := openArchive(path)
		if err != nil {
			return slices.Contains(delimitedEndings, ending(path))
		}
		defer packed.Close()
		return packed.workbookPart() != "" || packed.isOpenDocument() || len(packed.texts()) > 0
	case strings.HasPrefix(head, compoundMark):
		return isOldWorkbook(path) || slices.Contains(delimitedEndings, ending(path))
	case strings.HasPrefix(head, gzipMark):
		return slices.Contains(textEndings, ending(gzipped(path).name))
	}
	return slices.Contains(textEndings, ending(path))
}

const zipMark, gzipMark, compoundMark = "PK\x03\x04", "\x1f\x8b", "\xd0\xcf\x11\xe0"

func headOf(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 4))
	return string(head)
}

// Open opens a file of any of the formats. The caller must close the book.
func Open(path string, options Options) (Book, error) {
	switch head := headOf(path); {
	case strings.HasPrefix(head, zipMark):
		packed, err := openArchive(path)
		if err != nil {
			return nil, err
		}
		book, err := packed.book(options)
		if err != nil {
			_ = packed.Close()
		}
		return book, err
	case strings.HasPrefix(head, compoundMark):
		return openOldWorkbook(path)
	case strings.HasPrefix(head, gzipMark):
		return openText(gzipped(path), options)
	}
	return openText(plainFile(path), options)
}

func (a *archive) book(options Options) (Book, error) {
	if a.workbookPart() != "" {
		return openWorkbook(a)
	} else if a.isOpenDocument() {
		defer a.Close()
		return openDocument(a)
	}
	members := a.texts()
	if len(members) == 0 {
		return nil, errDamaged
	} else if len(members) > maxPackedFiles {
		return nil, errTooManyPacked
	}
	all := &shelf{Closer: a}
	for _, member := range members {
		book, err := openText(a.text(member), options)
		if err != nil {
			return nil, err
		}
		all.add(book, member, len(members) > 1)
	}
	return all, nil
}

// shelf is the books of the text files in an archive, as one book.
type shelf struct {
	io.Closer
	sheets []Sheet
	open   []func() (Reader, error)
}

func (s *shelf) add(book Book, member *zip.File, isOneOfSeveral bool) {
	for i, sheet := range book.Sheets() {
		if isOneOfSeveral {
			name := Stem(member.Name)
			if slices.ContainsFunc(s.sheets, func(other Sheet) bool { return other.Name == name }) {
				name = member.Name
			}
			sheet.Name, sheet.Dependent = strings.TrimSpace(name+" "+sheet.Name), false
		}
		s.sheets, s.open = append(s.sheets, sheet), append(s.open, func() (Reader, error) { return book.Open(i) })
	}
}

func (s *shelf) Sheets() []Sheet { return s.sheets }

func (s *shelf) Open(sheet int) (Reader, error) { return s.open[sheet]() }

var markup = regexp.MustCompile(
	`(?is)^\s*<(?:[!?]|html|head|meta|body|table|style|div|link|script|title|[hb]\d?\b|p\b)`)

// openText tells the formats of text apart. The books that it returns need not be closed.
func openText(file textFile, options Options) (Book, error) {
	if slices.Contains(jsonEndings, ending(file.name)) {
		return openJSON(file, options.Encoding)
	}
	text, err := file.decode(options.Encoding)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	head, _ := text.Peek(1024)
	if markup.Match(head) || strings.HasPrefix(ending(file.name), ".htm") {
		return openMarkup(text)
	}
	return delimited{file, options}, nil
}

type delimited struct {
	file    textFile
	options Options
}

func (delimited) Sheets() []Sheet { return []Sheet{{}} }

func (delimited) Close() error { return nil }

func (d delimited) Open(int) (Reader, error) {
	input, err := d.file.decode(d.options.Encoding)
	if err != nil {
		return nil, err
	}
	text, err := newText(input, d.options.Separator)
	if err != nil {
		return nil, cmp.Or(err, input.Close())
	}
	return text, nil
}
