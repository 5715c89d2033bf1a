//go:build linux

// Package built runs the built sql-agent, which SQL_AGENT_BINARY names, and watches its processes.
package built

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// Family is a process that was started as the leader of a session, with all its descendants.
// Its value is the leader's process id.
type Family int

// Members lists the ids of the family's processes that are alive.
func (f Family) Members() (ids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		id, _ := strconv.Atoi(entry.Name())
		stat := Fact(id, "stat")
		// After the name come the state, the parent, the group and the session.
		fields := strings.Fields(stat[strings.LastIndex(stat, ")")+1:])
		if len(fields) > 3 && fields[0] != "Z" && fields[3] == strconv.Itoa(int(f)) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Fact reads one of a process's files in /proc. It returns "" once the process has gone.
func Fact(id int, name string) string {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", id, name))
	return string(bytes.ReplaceAll(content, []byte{0}, []byte(" ")))
}

// Left waits a while for the family to end, and returns the command lines of the processes that remain.
func (f Family) Left() (commands []string) {
	for deadline := time.Now().Add(20 * time.Second); len(f.Members()) > 0 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	for _, id := range f.Members() {
		commands = append(commands, Fact(id, "cmdline"))
	}
	return commands
}

// Memory is what the family holds now, in MB. A shared page is divided among the processes that share it.
func (f Family) Memory() float64 { return f.megabytes("smaps_rollup", "\nPss:") }

// PeakMemory adds up the most that each process has held, in MB.
func (f Family) PeakMemory() float64 { return f.megabytes("status", "\nVmHWM:") }

func (f Family) megabytes(file, label string) (sum float64) {
	for _, id := range f.Members() {
		var kilobytes float64
		_, rest, _ := strings.Cut(Fact(id, file), label)
		_, _ = fmt.Sscan(rest, &kilobytes)
		sum += kilobytes / 1024
	}
	return sum
}
