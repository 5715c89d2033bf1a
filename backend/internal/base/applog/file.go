package applog

import (
	"os"
	"path/filepath"

	"gopkg.in/natefinch/lumberjack.v2"
)

const (
	fileName = "app.log"
	// olderFiles matches the names that lumberjack gives to full files. They sort from oldest to newest.
	olderFiles    = "app-*.log"
	maxMegabytes  = 1
	maxOlderFiles = 2
)

// rotatedFile is the log's file, which is set aside when it is full.
type rotatedFile struct {
	folder  string
	rotator *lumberjack.Logger
}

func newRotatedFile(folder string) *rotatedFile {
	return &rotatedFile{folder, &lumberjack.Logger{
		Filename: filepath.Join(folder, fileName), MaxSize: maxMegabytes, MaxBackups: maxOlderFiles,
	}}
}

// Write opens the file afresh for each entry. The window and the command line may be running at once,
// and a file that was kept open would write over the other's entries, or miss that it had been set aside.
func (f *rotatedFile) Write(entry []byte) (int, error) {
	// Left to itself, lumberjack would make a folder that others can read, and would not open a new file
	// for appending.
	if err := os.MkdirAll(f.folder, 0o700); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(f.rotator.Filename, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return 0, err
	}
	_ = file.Close()
	defer f.rotator.Close()
	return f.rotator.Write(entry)
}

// content returns every entry that is still kept, oldest first. It skips a file that cannot be read.
func (f *rotatedFile) content() []byte {
	var content []byte
	files, _ := os.ReadDir(f.folder)
	for _, file := range files {
		if older, _ := filepath.Match(olderFiles, file.Name()); older {
			entries, _ := os.ReadFile(filepath.Join(f.folder, file.Name()))
			content = append(content, entries...)
		}
	}
	entries, _ := os.ReadFile(f.rotator.Filename)
	return append(content, entries...)
}
