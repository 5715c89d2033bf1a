package service_test

import (
	"iter"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
)

// newService returns a service with the settings of the test's environment. Call testkit.Isolate first.
func newService(t *testing.T, flags config.Overrides) *service.Service {
	t.Helper()
	cfg, err := config.Load(flags)
	if err != nil {
		t.Fatal(err)
	}
	svc := service.New(cfg)
	t.Cleanup(func() { _ = svc.Close() })
	return svc
}

func open(t *testing.T, svc *service.Service, location string) *service.Database {
	t.Helper()
	database, err := svc.Open(t.Context(), service.Opening{Location: location})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = database.Close() })
	return database
}

// answerOf reads a run's events, and checks that they are in sequence and that only the last ends the run.
func answerOf(t *testing.T, events iter.Seq[service.Event]) *agent.Answer {
	t.Helper()
	var answer *agent.Answer
	next := 0
	for event := range events {
		if answer != nil || event.Sequence != next {
			t.Fatalf("event %d is out of place: %+v", next, event)
		}
		next++
		if end, ok := event.What.(agent.Ended); ok {
			answer = end.Answer
		}
	}
	if answer == nil {
		t.Fatal("the run sent no end")
	}
	t.Cleanup(answer.Close)
	return answer
}
