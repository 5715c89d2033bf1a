// Command has-model tells build/run what is set up already, so that the script
// need not read variables, .env, saved settings and the keyring itself.
//
//	has-model --model      exits 1 if there is no model and a local one would be used
//	has-model --database   exits 1 if no database is named
//
// With a faulty setting it exits 0, and leaves the explanation to the app.
package main

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/base/problem"
)

func main() {
	model := flag.Bool("model", false, "check for a model")
	database := flag.Bool("database", false, "check for a database")
	flag.Parse()

	if *model && needsLocalModel(context.Background()) || *database && needsDatabase() {
		os.Exit(1)
	}
}

func needsLocalModel(ctx context.Context) bool {
	settings, err := config.Load(config.Overrides{})
	if err != nil {
		return false
	}
	_, err = settings.Endpoint(ctx)
	return problem.Is(err, problem.NoModel) && wouldUseLocalModel(ctx)
}

// wouldUseLocalModel is false for someone who chose a hosted provider and only
// lacks its key: gigabytes would be downloaded for nothing. It finds out by
// offering a stand-in server through the variables that the script would set.
func wouldUseLocalModel(ctx context.Context) bool {
	standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"data": [{"id": "stand-in"}]}`)
	}))
	defer standIn.Close()
	os.Setenv("LOCAL_MODEL_BASE_URL", standIn.URL+"/v1")
	os.Setenv("LOCAL_MODEL_NAME", "stand-in")

	settings, err := config.Load(config.Overrides{})
	if err != nil {
		return false
	}
	_, err = settings.Endpoint(ctx)
	return err == nil
}

func needsDatabase() bool {
	settings, err := config.Load(config.Overrides{})
	if err != nil {
		return false
	}
	path, _ := settings.Database()
	_, err = os.Stat(path)
	return path == config.DefaultDatabase && err != nil
}
