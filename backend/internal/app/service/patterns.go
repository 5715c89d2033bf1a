package service

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"sqlqueryagent/backend/internal/base/sharedfile"
	"sqlqueryagent/backend/internal/source/imported"
	"sqlqueryagent/backend/internal/source/sheet"
)

const maxPatterns = 200

func (s *Service) patternsFile() string { return filepath.Join(s.config.DataDir(), "layouts.json") }

// patterns lists how the user has corrected earlier files, the latest first. They only spare the user from correcting
// the next file too, so a list that cannot be read counts as empty.
func (s *Service) patterns() (patterns []sheet.Pattern) {
	if content, err := os.ReadFile(s.patternsFile()); err != nil || json.Unmarshal(content, &patterns) != nil {
		return nil
	}
	return patterns
}

// KeepPatterns remembers how some files were corrected, for later files with the same headings.
func (s *Service) KeepPatterns(plan []imported.Planned) error {
	unlock, err := sharedfile.Lock(s.patternsFile())
	if err != nil {
		return err
	}
	defer unlock()
	before := s.patterns()
	patterns := slices.Clone(before)
	for _, file := range plan {
		p := sheet.PatternOf(filepath.Base(file.Path), file.Choices, file.Tables)
		patterns = slices.DeleteFunc(patterns, p.HasShapeOf)
		if !file.Choices.IsZero() && len(p.Sheets) > 0 {
			patterns = slices.Insert(patterns, 0, p)
		}
	}
	if reflect.DeepEqual(patterns, before) {
		return nil
	}
	content, err := json.MarshalIndent(patterns[:min(len(patterns), maxPatterns)], "", "  ")
	if err != nil {
		return err
	}
	return sharedfile.Replace(s.patternsFile(), content)
}

// choicesFor returns those that were made for a file or else, if it is new, for one with the same headings.
func (s *Service) choicesFor(ctx context.Context, path string) (sheet.Choices, error) {
	reading, err := s.Reading(path)
	if err == nil && reading.Version == 0 {
		reading.Choices, _ = sheet.Recognise(ctx, path, s.patterns())
	}
	return reading.Choices, err
}
