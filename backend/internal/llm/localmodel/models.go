// Package localmodel runs a model on this computer: it downloads the weights from
// their maker's Hugging Face repository, and serves them with llama.cpp.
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

// Model is one that the app offers.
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
}

const gigabyte = 1_000_000_000

// offered holds one family in three sizes, smallest first. It is under Apache-2.0, needs no account, and calls tools in llama.cpp.
var offered = []Model{
	{ID: "qwen3-1.7b", Name: "Small", About: "The quickest. For simple questions.", Size: 1_830_000_000,
		repository: "Qwen/Qwen3-1.7B-GGUF", file: "Qwen3-1.7B-Q8_0.gguf"},
	{ID: "qwen3-4b", Name: "Medium", About: "A good balance for most laptops.", Size: 2_500_000_000,
		needs:      7 * gigabyte,
		repository: "Qwen/Qwen3-4B-GGUF", file: "Qwen3-4B-Q4_K_M.gguf"},
	{ID: "qwen3-8b", Name: "Large", About: "The most capable, and about half as fast.", Size: 5_030_000_000,
		needs:      15 * gigabyte,
		repository: "Qwen/Qwen3-8B-GGUF", file: "Qwen3-8B-Q4_K_M.gguf"},
}

// roomy is the memory from which a computer is likely to be fast enough for the largest model.
const roomy = 30 * gigabyte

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
	Download *Progress `json:"download"`
}

// Status touches neither the network nor a server.
func (m *Manager) Status() Status {
	status, total := Status{Models: slices.Clone(offered)}, memory.TotalMemory()
	best := 0
	for i := range status.Models {
		model := &status.Models[i]
		_, err := os.Stat(filepath.Join(m.dir, model.file))
		if model.Downloaded, model.Fits = err == nil, total >= model.needs; model.Fits &&
			(i < len(offered)-1 || total >= roomy) {
			best = i
		}
	}
	status.Models[best].Recommended = true
	if _, err := findServer(); err != nil {
		status.Obstacle = err.Error()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	status.Download = m.progress
	return status
}

// choose reads a model's id or a GGUF file's path. With neither, it takes the largest that is downloaded, or else the recommended one.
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
		return model, "",
			problem.New(problem.UnknownModel,
				"There is no model or file called “%s”. Choose qwen3-1.7b, qwen3-4b, qwen3-8b, or a GGUF file on "+
					"this computer.", name)
	}
	defer file.Close()
	magic := make([]byte, 4)
	if _, _ = file.Read(magic); string(magic) != "GGUF" {
		return model, "",
			problem.New(problem.UnknownModel,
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
