//go:build window && linux

package windowtest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/testing/llamatest"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
	"sqlqueryagent/backend/internal/testing/windowtest"
)

// northwindQuestions pairs each question with the query that a scripted model answers it with.
// The first question is one that the app suggests.
var northwindQuestions = [][2]string{
	{"How many orders are there?", "SELECT count(*) AS orders FROM Orders"},
	{
		"How many orders were placed in each year?",
		"SELECT strftime('%Y', OrderDate) AS year, count(*) AS orders FROM Orders GROUP BY 1",
	},
	{
		"Which 5 products have the highest unit price?",
		"SELECT ProductName, UnitPrice FROM Products ORDER BY 2 DESC LIMIT 5",
	},
	{"How many customers are in Germany?", "SELECT count(*) AS customers FROM Customers WHERE Country = 'Germany'"},
	{"What is the average freight of orders?", "SELECT avg(Freight) FROM Orders"},
	{"Which employees live in London?", "SELECT FirstName, LastName FROM Employees WHERE City = 'London'"},
	{
		"How many products does each category have?",
		"SELECT CategoryName, count(*) AS products FROM Products JOIN Categories USING (CategoryID) GROUP BY 1",
	},
	{"Which products have no units in stock?", "SELECT ProductName FROM Products WHERE UnitsInStock = 0"},
	{
		"Which supplier has the most products?",
		"SELECT CompanyName, count(*) AS products FROM Products JOIN Suppliers USING (SupplierID) " +
			"GROUP BY 1 ORDER BY 2 DESC LIMIT 1",
	},
	{
		"How many orders are there for each ship country?",
		"SELECT ShipCountry, count(*) AS orders FROM Orders GROUP BY 1 ORDER BY 2 DESC",
	},
}

func answerNorthwind(request llmtest.Request) llmtest.Reply {
	const words = "Here is what the data shows."
	last := request.Messages[len(request.Messages)-1]
	for _, known := range northwindQuestions {
		if last.Role == "user" && strings.Contains(last.Content, known[0]) {
			return answeringInEitherMode(known[1], words)(request)
		}
	}
	return llmtest.Text(words)
}

// TestADay follows a new user from the first launch to the next. The model is scripted,
// unless SQL_AGENT_WINDOW_GGUF names a real one for the llama-server on the PATH.
func TestADay(t *testing.T) {
	northwind := testkit.Shared(t, "databases/northwind.sqlite")
	model, weights, path := llmtest.NewServer(t), os.Getenv("SQL_AGENT_WINDOW_GGUF"), os.Getenv("PATH")
	isScripted := weights == ""
	if isScripted {
		model.Respond(answerNorthwind)
		weights, path = llamatest.Weights(t, model.URL), llamatest.ServerFolder(t)+":"+path
	}
	hub := llamatest.Hub(t, weights, nil)
	desktop := windowtest.NewDesktop(t, "PATH="+path, "HF_ENDPOINT="+hub, "SQL_AGENT_LOCAL_SERVERS="+hub,
		"OPENROUTER_BASE_URL="+hub, "SQL_AGENT_MEMORY_ENABLED=false")
	w := desktop.Launch()
	w.Resize(1024, 700)
	keep(w, "day-start")
	w.Drop(northwind)
	w.WaitFor("[aria-label='What it holds']", "Orders 830")
	keep(w, "day-welcome")
	w.Click("Download (")
	w.Click(northwindQuestions[0][0])
	keep(w, "day-download")
	for i, known := range northwindQuestions {
		if i > 0 {
			w.Click("New conversation")
			w.Ask(known[0])
		}
		status := w.WaitForAnswer(1, 15*time.Minute)
		t.Logf("%s %s: %q", known[0], status, w.Texts(".answer > :is(.prose, .notice)"))
		if keep(w, "day-"+strconv.Itoa(i+1)); isScripted && status != "answered" {
			t.Fatal("a scripted question went unanswered")
		}
	}

	w.Click("Pie chart")
	w.WaitFor(chartTexts, "Germany")
	w.Click("Pin to the board")
	w.WaitFor(".actions", "On the board")
	saved := t.TempDir()
	for item, name := range map[string]string{"Excel workbook": "countries.xlsx", "Chart as PNG": "countries.png"} {
		w.Click("Export")
		w.Click(item)
		w.SaveAs(filepath.Join(saved, name))
		w.WaitFor("[role=status]", "“"+name+"”")
	}
	keep(w, "day-exported")
	sheet := inLibreOffice(t, filepath.Join(saved, "countries.xlsx"))
	if !strings.Contains(sheet, "\n\"Germany\",122\n") {
		t.Errorf("LibreOffice reads the export as:\n%s", sheet)
	}
	if picture, _ := os.ReadFile(filepath.Join(saved, "countries.png")); len(picture) < 20_000 {
		t.Errorf("the chart's picture has only %d bytes", len(picture))
	}

	w.Click("Categories")
	w.Click("File data")
	w.WaitFor(dialog+" img", "")
	keep(w, "day-picture")
	w.Press("Escape", "ctrl+n")
	model.Respond(func(llmtest.Request) llmtest.Reply { return llmtest.Hang("") })
	w.Ask("Which customers ordered most in the last year of the data?")
	w.WaitFor(".answer", "Reading your question")
	w.Kill()

	w = desktop.Launch()
	if width, height := w.Size(); width != 1024 || height != 700 {
		t.Errorf("the window came back at %d by %d", width, height)
	}
	w.Click("Which customers ordered most")
	w.WaitFor(".answer", "the app was closed first")
	keep(w, "day-interrupted")
	w.Resize(1900, 1150)
	w.Click("How many orders are there for each ship")
	w.WaitFor("figure [aria-label^='Pie chart'] text", "Germany")
	keep(w, "day-restored")
	w.Press("ctrl+b")
	w.Click("Refresh all")
	w.WaitFor(".tile", "Nothing has changed")
	keep(w, "day-board")
	w.Click("Orders\n830")
	w.WaitFor("[aria-label=Statistics]", "All 830 rows")
	keep(w, "day-table")
}

// inLibreOffice has a workbook opened and saved as CSV, in which only text is quoted.
func inLibreOffice(t *testing.T, path string) string {
	t.Helper()
	folder := t.TempDir()
	convert := exec.Command("soffice", "-env:UserInstallation=file://"+folder, "--headless", "--convert-to",
		"csv:Text - txt - csv (StarCalc):44,34,76,1,,0,true", "--outdir", folder, path)
	output, err := convert.CombinedOutput()
	content, readErr := os.ReadFile(filepath.Join(folder, strings.TrimSuffix(filepath.Base(path), ".xlsx")+".csv"))
	if err != nil || readErr != nil {
		t.Fatalf("LibreOffice: %v, %v: %s", err, readErr, output)
	}
	return string(content)
}
