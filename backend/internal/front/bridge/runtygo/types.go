package main

// crossing lists the types that cross the bridge, under their package's folder in backend/internal.
var crossing = map[string][]string{
	"answer/agent": {
		"Agreement", "DoubleCheck", "Status", "Step", "StepKind", "StepStatus", "Turn", "Usage", "Way",
	},
	"answer/knowledge": {"Entry", "Kind"},
	"answer/privacy":   {"Level", "Policy", "Table"},
	"answer/wording":   {"Cell", "Figure", "Source"},
	"app/board":        {"Unit"},
	"app/config":       {"Connection", "KeyPlace", "Planner", "ProviderSettings", "Settings", "SettingsChange"},
	"app/export":       {"Format"},
	"app/history":      {"Conversation"},
	"app/service": {
		"Connection", "ConnectionTest", "Given", "HeldBack", "Kind", "Learnt", "PrivacyChoice", "PrivacyReview",
		"Recap", "TestOutcome",
	},
	"app/workspace": {
		"Answer", "Card", "Cell", "Chart", "ColumnPreview", "ColumnStatistics", "Content", "Database", "Dates",
		"EventType", "Export", "FilePreview", "Frequency", "Import", "Job", "Notes", "Offer", "Page", "Pin", "Range",
		"Recent", "RecentFile", "Ref", "Request", "Result", "RunEvent", "Saved", "Series", "Speaker", "Statistics",
		"TablePreview", "Turn", "Verdict", "Ongoing", "Underway",
	},
	"base/problem":    {"Kind", "Problem"},
	"llm/localmodel":  {"Model", "Progress", "Status"},
	"llm/provider":    {"ID", "ModelChoice"},
	"result":          {"Arrangement", "Filter", "Sort"},
	"result/chart":    {"Column", "Grain", "Kind", "Role"},
	"source":          {"Assumption", "Column", "ColumnName", "ForeignKey", "Table"},
	"source/imported": {"File"},
	"source/server":   {"Address", "Encryption", "Kind"},
	"source/sheet":    {"Choices", "Line", "Question", "Reading", "TableChoices"},
	"sql/query":       {"Warning"},
}

// The page has one namespace for the types of many packages, so some types get another name there.
var renamed = map[string]string{
	"agent.Status":         "AnswerStatus",
	"agent.Turn":           "EarlierTurn",
	"board.Unit":           "DateUnit",
	"chart.Column":         "ResultColumn",
	"chart.Kind":           "ChartChoice",
	"config.Planner":       "PlannerSettings",
	"export.Format":        "RowFormat",
	"history.Conversation": "StoredConversation",
	"imported.File":        "ImportedFile",
	"knowledge.Entry":      "Note",
	"knowledge.Kind":       "NoteKind",
	"localmodel.Model":     "BuiltinModel",
	"localmodel.Progress":  "DownloadProgress",
	"localmodel.Status":    "BuiltinStatus",
	"privacy.Level":        "Share",
	"privacy.Policy":       "Privacy",
	"privacy.Table":        "TableOutline",
	"problem.Kind":         "ProblemKind",
	"provider.ID":          "ProviderId",
	"server.Address":       "ServerAddress",
	"server.Kind":          "ServerKind",
	"service.Connection":   "ServerConnection",
	"service.Kind":         "DatabaseKind",
	"wording.Cell":         "Place",
	"wording.Source":       "FigureSource",
	"workspace.Ref":        "ResultRef",
	"workspace.RunEvent":   "AnyRunEvent",
	"workspace.Turn":       "StoredTurn",
}

// furtherValues are the values of a string type that Go has no constant for.
var furtherValues = map[string][]string{
	"chart.Grain":   {""},
	"sheet.Reading": {""},
}
