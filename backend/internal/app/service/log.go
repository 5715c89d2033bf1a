package service

import (
	"io"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
)

// runKind says in the log what a run was for.
type runKind string

const (
	questionRun     runKind = "question"
	restateRun      runKind = "restate"
	goalRun         runKind = "goal"
	goalQuestionRun runKind = "goal_question"
	doubleCheckRun  runKind = "double_check"
	noteRun         runKind = "note"
)

// WriteProblemReport writes a report that a user can send to whoever helps them: the app's version, the
// kind of system and the log, as plain text. It holds no cell, key, password, question, SQL or file name.
func (s *Service) WriteProblemReport(w io.Writer) error { return s.log.WriteReport(w) }

// logAnswer records the end of a run that gives an answer.
func logAnswer(log *applog.Log, kind runKind, started time.Time, answer *agent.Answer) {
	log.Record("run ended",
		applog.Kind("run", kind), applog.Kind("status", answer.Status), applog.Kind("error", answer.ErrorKind),
		applog.Count("queries", len(answer.Queries)), applog.Count("warnings", len(answer.Warnings)),
		applog.Count("model_calls", answer.Usage.ModelCalls), applog.Since(started))
}

// logEnd, deferred, records the end of a run that gives no answer of its own.
func (s *Service) logEnd(kind runKind, started time.Time, err *error) {
	s.log.Record("run ended", applog.Kind("run", kind), errorKind(*err), applog.Since(started))
}

// errorKind is all that the log may say of an error, whose message can quote anything.
func errorKind(err error) applog.Fact {
	if err == nil {
		return applog.Fact{}
	}
	return applog.Kind("error", problem.From(FitToShow(err)).Kind)
}
