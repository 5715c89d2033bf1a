package agent

import (
	"cmp"

	"sqlqueryagent/backend/internal/base/problem"
)

// ShowSilence announces the model call in progress again, with a notice in place of its label. An empty notice
// brings the label back. The notice is not kept.
func (j Journal) ShowSilence(notice string) {
	step := j.Answer.Steps[len(j.Answer.Steps)-1]
	step.Label = cmp.Or(notice, step.Label)
	j.Emit(StepChanged{step})
}

// whyOutOfTime blames whichever took most of the question's time: the model or the looking up.
func (r *run) whyOutOfTime() *problem.Problem {
	var onModel, onData int64
	for _, step := range r.Answer.Steps {
		if step.Kind == ModelStep {
			onModel += step.DurationMS
		} else {
			onData += step.DurationMS
		}
	}
	if onModel > onData {
		return problem.New(problem.OutOfTime,
			"No answer came within %g minutes, which were spent waiting for %s. Try again, or choose a faster model.",
			r.Limits.Time.Minutes(), r.gate.Recipient)
	}
	return problem.New(problem.OutOfTime, "No answer was found within %g minutes. Try a narrower question.",
		r.Limits.Time.Minutes())
}
