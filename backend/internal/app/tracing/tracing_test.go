package tracing

import "testing"

func TestTracesGoWhereEachKindOfLangSmithTakesThem(t *testing.T) {
	for endpoint, want := range map[string]string{
		"https://api.smith.langchain.com":            "https://api.smith.langchain.com",
		"https://eu.api.smith.langchain.com/api/v1/": "https://eu.api.smith.langchain.com",
		"https://smith.example/api/v1":               "https://smith.example/api/v1",
		"https://tools.example/langsmith/api/":       "https://tools.example/langsmith/api/v1",
		"http://gateway.example:4318":                "http://gateway.example:4318",
	} {
		if got := tracesURL(endpoint); got != want+"/otel/v1/traces" {
			t.Errorf("%s gave %s", endpoint, got)
		}
	}
}
