package worker

import (
	"encoding/json"
	"errors"
	"fmt"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
)

// OutOfMemory is the error for a query that reached the worker's memory cap.
func OutOfMemory() *source.QueryError {
	return &source.QueryError{
		Fault:   source.TooLarge,
		Message: "The query needs more memory than is allowed. Narrow it to fewer rows or smaller values.",
	}
}

func messageTooLarge(subject string) *source.QueryError {
	return &source.QueryError{
		Fault:   source.TooLarge,
		Message: fmt.Sprintf("%s is larger than the %d MB allowed.", subject, MaxMessage>>20),
	}
}

// failure carries an error from the worker to the program, keeping its type.
type failure struct {
	Query   *source.QueryError `json:",omitempty"`
	Problem *problem.Problem   `json:",omitempty"`
}

func encodeFailure(err error) []byte {
	if err == nil {
		return nil
	}
	var f failure
	if !errors.As(err, &f.Query) {
		f.Problem = problem.From(err)
	}
	// Marshal cannot fail, since the fields are plain data.
	payload, _ := json.Marshal(f)
	return payload
}

func decodeFailure(payload []byte) error {
	if len(payload) == 0 {
		return nil
	}
	var f failure
	switch err := json.Unmarshal(payload, &f); {
	case err == nil && f.Query != nil:
		return f.Query
	case err == nil && f.Problem != nil:
		return f.Problem
	}
	return errMalformed
}
