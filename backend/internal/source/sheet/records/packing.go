package records

import (
	"archive/zip"
	"bufio"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
)

// These limit what is unpacked: the bytes of a sheet or a text file, the bytes of a part that is read whole, and the
// number of text files in one archive.
const (
	maxUnpackedSize = 8 << 30
	maxIndexSize    = 64 << 20
	maxPackedFiles  = 200
)

var (
	errDamaged = Flaw(
		"is damaged, or is not an Excel workbook. Open it in your spreadsheet program, and save it again as .xlsx.")
	errBadlyPacked   = Flaw("is damaged, cut short or protected by a password. Get it again, or unpack it yourself.")
	errTooManyPacked = Flaw(fmt.Sprintf("holds more than the %d files allowed. Unpack it, and open its folder.",
		maxPackedFiles))
)

func unpacksTooFar(limit int64) error {
	return Flaw(fmt.Sprintf(
		"has a part that unpacks to more than the %d MB allowed. Save the sheet that you need as CSV.", limit>>20))
}

// textFile is text that can be read several times. It may be packed.
type textFile struct {
	name string
	// open gives the text, and what it is read from.
	open func() (io.Reader, *counted, error)
}

func plainFile(path string) textFile {
	return textFile{path, func() (io.Reader, *counted, error) {
		file, err := os.Open(path)
		if err != nil {
			return nil, nil, err
		}
		info, err := file.Stat()
		if err != nil {
			return nil, nil, errors.Join(err, file.Close())
		}
		input := &counted{ReadCloser: file, size: info.Size()}
		return input, input, nil
	}}
}

func gzipped(file string) textFile {
	name := file
	if ending(file) == ".gz" {
		name = file[:len(file)-len(".gz")]
	}
	return textFile{name, func() (io.Reader, *counted, error) {
		_, input, err := plainFile(file).open()
		if err != nil {
			return nil, nil, err
		}
		text, err := gzip.NewReader(input)
		if err != nil {
			_ = input.Close()
			return nil, nil, errBadlyPacked
		}
		return &unpacking{Reader: text}, input, nil
	}}
}

// unpacking limits what is unpacked, and keeps an archive that is cut short from passing for the end of its text.
type unpacking struct {
	io.Reader
	size int64
}

func (u *unpacking) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if u.size += int64(n); u.size > maxUnpackedSize {
		return n, unpacksTooFar(maxUnpackedSize)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return n, errBadlyPacked
	}
	return n, err
}

// decoded is an open text file as UTF-8, without a byte order mark.
type decoded struct {
	*bufio.Reader
	input   *counted
	decoder *decoder
	guessed bool
}

func (f textFile) decode(encoding string) (*decoded, error) {
	text, input, err := f.open()
	if err != nil {
		return nil, err
	}
	d := &decoded{input: input, guessed: encoding == ""}
	if d.decoder, err = newDecoder(text, encoding); err != nil {
		_ = input.Close()
		return nil, err
	}
	const mark = "\uFEFF"
	d.Reader = bufio.NewReader(d.decoder)
	if head, _ := d.Peek(len(mark)); string(head) == mark {
		_, _ = d.Discard(len(mark)) // Those bytes are in the buffer.
	}
	return d, nil
}

func (d *decoded) Close() error { return d.input.Close() }

func (d *decoded) Done() float64 { return d.input.Done() }

func (*decoded) Structure() Structure { return Structure{} }

func (d *decoded) Remarks() []string {
	if d.guessed && d.decoder.name == "windows-1252" {
		return []string{
			"The file does not say how its letters are stored, and is read as Western European. " +
				"If accents look wrong, choose another encoding.",
		}
	}
	return nil
}

// archive is a zip file. As in Office, its parts are found whatever their letter case and their slashes.
type archive struct {
	*zip.ReadCloser
	parts map[string]*zip.File
}

func partKey(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

func openArchive(file string) (*archive, error) {
	reader, err := zip.OpenReader(file)
	if _, unopened := errors.AsType[*fs.PathError](err); unopened {
		return nil, err
	} else if err != nil {
		return nil, errDamaged
	}
	a := &archive{reader, map[string]*zip.File{}}
	for _, part := range reader.File {
		a.parts[partKey(part.Name)] = part
	}
	return a, nil
}

func (a *archive) has(part string) bool { return a.parts[partKey(part)] != nil }

// open opens a part, unless it is larger than limit. The size that the archive states can be trusted, because
// archive/zip fails on a part that unpacks to more.
func (a *archive) open(name string, limit int64) (*counted, error) {
	part := a.parts[partKey(name)]
	if part == nil {
		return nil, errDamaged
	} else if part.UncompressedSize64 > uint64(limit) {
		return nil, unpacksTooFar(limit)
	}
	content, err := part.Open()
	if err != nil {
		return nil, errBadlyPacked
	}
	return &counted{ReadCloser: content, size: int64(part.UncompressedSize64)}, nil
}

func (a *archive) decode(part string, into any) error {
	input, err := a.open(part, maxIndexSize)
	if err != nil {
		return err
	}
	defer input.Close()
	if xml.NewDecoder(input).Decode(into) != nil {
		return errDamaged
	}
	return nil
}

// texts lists the text files, without those that a Mac adds and those that belong to an Office document.
func (a *archive) texts() []*zip.File {
	if a.has("[Content_Types].xml") || a.has("mimetype") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.File), func(member *zip.File) bool {
		return !slices.Contains(textEndings, ending(member.Name)) || strings.HasPrefix(path.Base(member.Name), ".")
	})
}

func (a *archive) text(member *zip.File) textFile {
	return textFile{member.Name, func() (io.Reader, *counted, error) {
		input, err := a.open(member.Name, maxUnpackedSize)
		return &unpacking{Reader: input}, input, err
	}}
}
