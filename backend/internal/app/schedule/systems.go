package schedule

import (
	"encoding/xml"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// forSystemd makes a timer of the user's own. A run that was missed while the computer was off is made up for.
func (j Job) forSystemd(folder string) plan {
	var command []string
	for _, word := range j.Command {
		// systemd reads C's escapes within quotes, and would expand % and $.
		command = append(command, strings.NewReplacer("%", "%%", "$", "$$").Replace(strconv.Quote(word)))
	}
	const unit = "[Unit]\nDescription=A monthly report from SQL Query Agent\n\n"
	timer := j.name() + ".timer"
	systemctl := func(args ...string) []string { return append([]string{"systemctl", "--user"}, args...) }
	return plan{
		files: map[string][]byte{
			filepath.Join(folder, j.name()+".service"): fmt.Appendf(nil, unit+"[Service]\nType=oneshot\nExecStart=%s\n",
				strings.Join(command, " ")),
			filepath.Join(folder, timer): fmt.Appendf(nil, unit+"[Timer]\nOnCalendar=*-*-%02d %02d:00:00\n"+
				"Persistent=true\n\n[Install]\nWantedBy=timers.target\n", j.Day, j.Hour),
		},
		announce: [][]string{systemctl("daemon-reload"), systemctl("enable", "--now", timer)},
		withdraw: [][]string{systemctl("disable", "--now", timer), systemctl("clean", "--what=state", timer)},
		isKnown:  systemctl("is-active", timer),
		tidy:     [][]string{systemctl("daemon-reload")},
	}
}

func escaped(text string) string {
	var safe strings.Builder
	_ = xml.EscapeText(&safe, []byte(text)) // A Builder does not fail.
	return safe.String()
}

// forLaunchd makes an agent of the user's own. launchd makes up for a run that was missed in sleep, but not for one
// that was missed while the computer was off.
func (j Job) forLaunchd(folder string, user int) plan {
	var command strings.Builder
	for _, word := range j.Command {
		command.WriteString("<string>" + escaped(word) + "</string>")
	}
	path, domain := filepath.Join(folder, j.name()+".plist"), fmt.Sprint("gui/", user)
	return plan{
		files: map[string][]byte{path: fmt.Appendf(nil, xml.Header+`<plist version="1.0"><dict>
<key>Label</key><string>%s</string>
<key>ProgramArguments</key><array>%s</array>
<key>StartCalendarInterval</key><dict>
<key>Day</key><integer>%d</integer><key>Hour</key><integer>%d</integer><key>Minute</key><integer>0</integer>
</dict>
</dict></plist>
`, j.name(), &command, j.Day, j.Hour)},
		announce: [][]string{{"launchctl", "bootstrap", domain, path}},
		withdraw: [][]string{{"launchctl", "bootout", domain + "/" + j.name()}},
		isKnown:  []string{"launchctl", "print", domain + "/" + j.name()},
	}
}

// beforeQuote matches the backslashes that Windows would take as escaping a quote.
var beforeQuote = regexp.MustCompile(`(\\+)("|$)`)

// forTaskScheduler makes a task that runs while the user is signed in, and makes up for a run that was missed.
func (j Job) forTaskScheduler(folder string, now time.Time) plan {
	var arguments []string
	for _, word := range j.Command[1:] {
		arguments = append(arguments, `"`+strings.ReplaceAll(beforeQuote.ReplaceAllString(word, "$1$1$2"), `"`,
			`\"`)+`"`)
	}
	var months strings.Builder
	for month := time.January; month <= time.December; month++ {
		months.WriteString("<" + month.String() + "/>")
	}
	task := fmt.Sprintf(`<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
<Triggers><CalendarTrigger>
<StartBoundary>%sT%02d:00:00</StartBoundary>
<ScheduleByMonth><DaysOfMonth><Day>%d</Day></DaysOfMonth><Months>%s</Months></ScheduleByMonth>
</CalendarTrigger></Triggers>
<Settings>
<DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries><StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
<StartWhenAvailable>true</StartWhenAvailable>
</Settings>
<Actions><Exec><Command>%s</Command><Arguments>%s</Arguments></Exec></Actions>
</Task>
`, now.Format(time.DateOnly), j.Hour, j.Day, &months, escaped(j.Command[0]), escaped(strings.Join(arguments, " ")))
	// Any text can be written as UTF-16.
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(task))
	path := filepath.Join(folder, j.name()+".xml")
	return plan{
		files:    map[string][]byte{path: encoded},
		announce: [][]string{{"schtasks", "/Create", "/F", "/TN", j.name(), "/XML", path}},
		withdraw: [][]string{{"schtasks", "/Delete", "/F", "/TN", j.name()}},
		isKnown:  []string{"schtasks", "/Query", "/TN", j.name()},
	}
}
