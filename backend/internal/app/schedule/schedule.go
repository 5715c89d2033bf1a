// Package schedule has the system run a command every month, and sends what that makes by mail. It uses each system's
// own scheduler, so nothing of the app stays running.
package schedule

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
)

// LastDay is the latest day on which a job may run, since every month has it.
const LastDay = 28

// Job is a command that is run on one day of each month, at an hour of the computer's own time.
type Job struct {
	// ID has only letters, digits and hyphens.
	ID        string
	Day, Hour int
	// Command is a program's path, and its arguments.
	Command []string
}

func (j Job) name() string { return "sql-query-agent-report-" + j.ID }

// plan is how one system is told of a job.
type plan struct {
	files map[string][]byte
	// withdraw undoes announce. It runs first for a job that may be known already, when its failure means nothing.
	withdraw, announce [][]string
	// isKnown succeeds only while the system still has the job.
	isKnown []string
	// tidy runs once the files are gone.
	tidy [][]string
}

func (j Job) plan() (plan, error) {
	settings, err := os.UserConfigDir()
	home, noHome := os.UserHomeDir()
	switch runtime.GOOS {
	case "darwin":
		return j.forLaunchd(filepath.Join(home, "Library", "LaunchAgents"), os.Getuid()), noHome
	case "windows":
		return j.forTaskScheduler(filepath.Join(settings, "sql-query-agent", "tasks"), time.Now()), err
	}
	return j.forSystemd(filepath.Join(settings, "systemd", "user")), err
}

// Register tells the system of a job, in place of any with the same ID. If that fails, nothing of it is left.
func Register(ctx context.Context, j Job) error {
	p, err := j.plan()
	if err != nil {
		return err
	}
	_ = run(ctx, p.withdraw...)
	for path, content := range p.files {
		err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600))
	}
	if err == nil {
		err = run(ctx, p.announce...)
	}
	if err != nil {
		_ = Remove(ctx, j.ID)
		return problem.New(problem.Internal, "The system’s scheduler did not take the report (%v). You can still have "+
			"another scheduler run “sql-agent report”.", err)
	}
	return nil
}

// Remove takes a job out of the system. One that is not there is no error.
func Remove(ctx context.Context, id string) error {
	p, err := Job{ID: id, Command: []string{""}}.plan()
	if err != nil {
		return err
	}
	if refused := run(ctx, p.withdraw...); refused != nil && run(ctx, p.isKnown) == nil {
		return problem.New(problem.Internal, "The system’s scheduler did not let go of the report (%v). Try again.",
			refused)
	}
	for path := range p.files {
		if failure := os.Remove(path); !errors.Is(failure, fs.ErrNotExist) {
			err = cmp.Or(err, failure)
		}
	}
	_ = run(ctx, p.tidy...)
	return err
}

const commandTime = 20 * time.Second

func run(ctx context.Context, commands ...[]string) error {
	ctx, cancel := context.WithTimeout(ctx, commandTime)
	defer cancel()
	for _, words := range commands {
		command := exec.CommandContext(ctx, words[0], words[1:]...)
		if output, err := command.CombinedOutput(); err != nil {
			return errors.New(brief(cmp.Or(strings.TrimSpace(string(output)), err.Error())))
		}
	}
	return nil
}

func brief(text string) string { return words.Clip(strings.Join(strings.Fields(text), " "), 300) }
