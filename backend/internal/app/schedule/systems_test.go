package schedule

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

var awkward = Job{ID: "a1", Day: 3, Hour: 7, Command: []string{`/My "apps"/100% $HOME & co`, "--home",
	`C:\Users\Zoë K\`}}

func TestSystemdIsGivenEachWordAsItIs(t *testing.T) {
	const want = `ExecStart="/My \"apps\"/100%% $$HOME & co" "--home" "C:\\Users\\Zoë K\\"` + "\n"
	for path, content := range awkward.forSystemd("units").files {
		if strings.HasSuffix(path, ".service") != strings.HasSuffix(string(content), want) {
			t.Errorf("%s has %s", path, content)
		}
	}
}

func TestLaunchdIsGivenEachWordAsItIs(t *testing.T) {
	p := awkward.forLaunchd("agents", 501)
	var list struct {
		Words []string `xml:"dict>array>string"`
		When  []int    `xml:"dict>dict>integer"`
	}
	err := xml.Unmarshal(p.files[p.announce[0][3]], &list)
	if err != nil || !slices.Equal(list.Words, awkward.Command) || !slices.Equal(list.When, []int{3, 7, 0}) {
		t.Errorf("got %+v, %v", list, err)
	}
}

func TestTaskSchedulerIsGivenEachWordAsItIs(t *testing.T) {
	p := awkward.forTaskScheduler("tasks", time.Date(2024, 5, 6, 0, 0, 0, 0, time.UTC))
	text, _ := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(p.files[p.announce[0][6]])
	decoder := xml.NewDecoder(strings.NewReader(string(text)))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var task struct {
		Start     string `xml:"Triggers>CalendarTrigger>StartBoundary"`
		Day       int    `xml:"Triggers>CalendarTrigger>ScheduleByMonth>DaysOfMonth>Day"`
		Command   string `xml:"Actions>Exec>Command"`
		Arguments string `xml:"Actions>Exec>Arguments"`
	}
	if err := decoder.Decode(&task); err != nil || task.Start != "2024-05-06T07:00:00" || task.Day != 3 ||
		task.Command != awkward.Command[0] || task.Arguments != `"--home" "C:\Users\Zoë K\\"` {
		t.Errorf("got %+v, %v", task, err)
	}
}
