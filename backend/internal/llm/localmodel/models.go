// Package localmodel runs a model on this computer: it downloads the weights from
// Hugging Face, and serves them with llama.cpp.
package localmodel

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pbnjay/memory"

	"sqlqueryagent/backend/internal/base/problem"
)

// Model is a language model that the app offers to download and run.
type Model struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	About string `json:"about"`
	// Size is roughly that of the download, in bytes.
	Size int64 `json:"size"`
	// Fits and Recommended go by this computer's memory.
	Fits        bool `json:"fits"`
	Recommended bool `json:"recommended"`
	Downloaded  bool `json:"downloaded"`

	repository, file string
	// needs is the least memory of a computer that runs it beside other programs.
	needs uint64
	// direct marks a model that has been run in direct mode only, and so is not offered tools in auto mode.
	direct bool
}

const gigabyte = 1_000_000_000

// unmeasured is said of each model that has not been run on the benchmark.
const unmeasured = "Its accuracy has not been measured."

// offered lists the models in order of preference: the first that fits in memory is recommended.
// All are under Apache-2.0 and need no account. Saved settings hold the ids, and downloads are found
// by their file names, so neither may change.
var offered = []Model{
	{
		ID: "smollm3-3b", Name: "SmolLM3 3B",
		About: "The best that has been measured: it got 33 of 40 test questions right.",
		Size:  3_275_574_624, needs: 7 * gigabyte, direct: true,
		repository: "ggml-org/SmolLM3-3B-GGUF", file: "SmolLM3-Q8_0.gguf",
	},
	{
		ID: "qwen3-1.7b", Name: "Qwen3 1.7B", About: "The smallest. " + unmeasured,
		Size:       1_830_000_000,
		repository: "Qwen/Qwen3-1.7B-GGUF", file: "Qwen3-1.7B-Q8_0.gguf",
	},
	{
		ID: "qwen3-4b", Name: "Qwen3 4B", About: unmeasured,
		Size: 2_500_000_000, needs: 7 * gigabyte,
		repository: "Qwen/Qwen3-4B-GGUF", file: "Qwen3-4B-Q4_K_M.gguf",
	},
	{
		ID: "qwen3-8b", Name: "Qwen3 8B", About: "The largest. " + unmeasured,
		Size: 5_030_000_000, needs: 15 * gigabyte,
		repository: "Qwen/Qwen3-8B-GGUF", file: "Qwen3-8B-Q4_K_M.gguf",
	},
}

// offeredWith marks the models that fit in a computer with this much memory, and recommends one.
func offeredWith(totalMemory uint64) []Model {
	models := slices.Clone(offered)
	for i := range models {
		models[i].Fits = totalMemory >= models[i].needs
	}
	// The smallest model sets no minimum, so one always fits.
	models[slices.IndexFunc(models, func(model Model) bool { return model.Fits })].Recommended = true
	return models
}

// PrefersDirect reports whether id names an offered model that has been run in direct mode only.
func PrefersDirect(id string) bool {
	return slices.ContainsFunc(offered, func(model Model) bool { return model.ID == id && model.direct })
}

// Manager downloads and runs one model at a time. It is safe for concurrent use.
type Manager struct {
	// Report, if set before any use, is told how each download goes.
	Report func(Progress)

	dir, hub string
	// turn is held by whoever is downloading or starting a model.
	turn chan struct{}

	mu       sync.Mutex
	progress *Progress
	server   *Server
}

// NewManager keeps weights in dir, and fetches them from the Hugging Face hub at the given address.
func NewManager(dir, hub string) *Manager {
	return &Manager{dir: dir, hub: strings.TrimRight(hub, "/"), turn: make(chan struct{}, 1)}
}

// Status is what can be run, and any download in progress.
type Status struct {
	Models []Model `json:"models"`
	// Obstacle says why no model can run here, or is empty.
	Obstacle string    `json:"obstacle"`
	Download *Progress `json:"download" tstype:"Progress | null,required"`
}

// Status reports what can be run now. It touches neither the network nor a server.
func (m *Manager) Status() Status {
	status := Status{Models: offeredWith(memory.TotalMemory())}
	for i, model := range status.Models {
		_, err := os.Stat(filepath.Join(m.dir, model.file))
		status.Models[i].Downloaded = err == nil
	}
	if _, err := findServer(); err != nil {
		status.Obstacle = err.Error()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	status.Download = m.progress
	return status
}

// choose finds the model that name stands for: an id, or the path of a GGUF file. With no name it takes
// the last offered model that is already downloaded, so that a new recommendation never replaces the
// model that somebody uses. If none is downloaded, it takes the recommended one.
func (m *Manager) choose(name string) (model Model, path string, err error) {
	models := m.Status().Models
	slices.Reverse(models)
	for _, matches := range []func(Model) bool{
		func(model Model) bool { return strings.EqualFold(model.ID, name) || name == "" && model.Downloaded },
		func(model Model) bool { return name == "" && model.Recommended },
	} {
		if i := slices.IndexFunc(models, matches); i >= 0 {
			return models[i], filepath.Join(m.dir, models[i].file), nil
		}
	}
	file, err := os.Open(name)
	if err != nil {
		var ids []string
		for _, known := range offered {
			ids = append(ids, known.ID)
		}
		return model, "", problem.New(problem.UnknownModel,
			"There is no model or file called “%s”. Choose %s, or a GGUF file on this computer.",
			name, strings.Join(ids, ", "))
	}
	defer file.Close()
	magic := make([]byte, 4)
	if _, _ = file.Read(magic); string(magic) != "GGUF" {
		return model, "", problem.New(problem.UnknownModel,
			"“%s” is not a GGUF file, which is the only kind of model that this app runs. Choose another file.",
			filepath.Base(name))
	}
	path, err = filepath.Abs(name)
	return Model{ID: filepath.Base(name), Downloaded: true}, path, err
}

// IsDownloaded reports whether a model could be served without the network.
func (m *Manager) IsDownloaded(name string) bool {
	model, _, err := m.choose(name)
	return err == nil && model.Downloaded
}
