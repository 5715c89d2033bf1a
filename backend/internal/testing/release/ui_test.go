package release_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
)

// TestRoutesAndMessages holds what `ui` serves. TestBridgeMethods holds the methods behind its socket.
func TestRoutesAndMessages(t *testing.T) {
	isolate(t).Respond(llmtest.Answering(byRegion, "There are 3 regions."))
	layOutFiles(t, ".")
	p := openPage(t, "--db", "shop.db")

	var facts []string
	// Only a route that exists asks for the token. The page itself is not fetched, since it may not have been built.
	for _, route := range []string{"GET /", "GET /bridge", "POST /upload", "GET /download", "GET /other"} {
		method, path, _ := strings.Cut(route, " ")
		status, _ := p.fetch(method, path, "")
		facts = append(facts, fmt.Sprintf("%s without the token: %d", route, status))
	}
	// The route for assets takes only GET, whereas a path with no route is not found.
	status, _ := p.fetch(http.MethodPost, "/assets/page.js", "")
	facts = append(facts, fmt.Sprint("POST /assets/page.js: ", status))
	status, uploaded := p.fetch(http.MethodPost, "/upload?name=a.csv&"+p.link.RawQuery, "a,b")
	facts = append(facts, fmt.Sprintf("POST /upload: %d, and the path of a file with %s", status, read(t, uploaded)))

	launchFile := text(p.call("LaunchFile"))
	facts = append(facts, "LaunchFile: "+filepath.Base(launchFile))
	shop := p.open(launchFile)
	answer := p.answer("Ask", request(shop, "regions", "What is the revenue of each region?"))
	facts = append(facts, fmt.Sprintf("GET /download: %q", p.export(shop, text(answer, "result", "id"))))
	for _, event := range p.events {
		facts = append(facts, shape(text(event, "type")+" event: $", event)...)
	}
	facts = append(facts, shape("refusal: $", p.try("Board", "absent"))...)

	settings := p.call("Settings")
	for _, path := range []string{"mode", "max_rows", "max_retries", "timeout_seconds", "planner.max_steps"} {
		facts = append(facts, fmt.Sprintf("%s defaults to %v", path, field(settings, strings.Split(path, ".")...)))
	}
	for _, provider := range list(settings, "providers") {
		facts = append(facts, "provider "+text(provider, "id"))
	}
	hold(t, "ui.txt", facts)
}
