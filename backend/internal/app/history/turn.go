package history

// The types in this file are the stored form of a turn. They borrow nothing from other packages, so that
// no change elsewhere can alter what is on disk. A field may be added, with omitempty, but the name and the
// meaning of a released field must never change.

// Turn is a question with its answer: a turn of a conversation or, with a Pin, a tile of a board.
type Turn struct {
	Run string `json:"run"`
	// Parent is the run of the goal for which the question was asked, or of the answer that this is a part of.
	Parent   string `json:"parent"`
	Question string `json:"question"`
	// SQL is a query that was given in place of a model's. For a tile it is the query as it was pinned.
	SQL    string `json:"sql"`
	IsGoal bool   `json:"is_goal"`
	// AskedAt is in Unix milliseconds.
	AskedAt int64 `json:"asked_at"`
	// Answer is nil for a run that never ended, and for a tile that has yet to be refreshed.
	Answer     *Answer      `json:"answer"`
	Verdict    string       `json:"verdict,omitempty"`
	Check      *DoubleCheck `json:"check,omitempty"`
	LaterSteps []Step       `json:"later_steps,omitempty"`
	Recap      *Recap       `json:"recap,omitempty"`
	Pin        *Pin         `json:"pin,omitempty"`
	// Intent is zero in a turn that the first release stored.
	Intent Intent `json:"intent,omitzero"`
	// Corrects is the run of the wrong answer for which the question was asked again, or empty.
	Corrects string `json:"corrects,omitempty"`
	// Pairing, if set, is used in place of SQL. It is the JSON of a reconcile.Pairing.
	Pairing string `json:"pairing,omitempty"`
	// Metrics, if set, is used in place of SQL. IncludeAll sets the standing filters aside.
	Metrics    *Request `json:"metrics,omitempty"`
	IncludeAll bool     `json:"include_all,omitempty"`
}

// Request asks for some of the user's metrics.
type Request struct {
	Metrics []string `json:"metrics"`
	By      []string `json:"by,omitempty"`
	Filters []string `json:"filters,omitempty"`
	Period  string   `json:"period,omitempty"`
	From    string   `json:"from,omitempty"`
	To      string   `json:"to,omitempty"`
	Compare string   `json:"compare,omitempty"`
	Share   bool     `json:"share,omitempty"`
	Order   string   `json:"order,omitempty"`
	Limit   int      `json:"limit,omitempty"`
}

// Use records how a metric or a table was defined when an answer was worked out.
type Use struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Digest string `json:"digest"`
}

// Proposal is something that an answer offered to remember: a Note, or Definitions to add, in the form of their file.
type Proposal struct {
	Definitions string   `json:"definitions"`
	Note        string   `json:"note"`
	Says        []string `json:"says"`
	Effects     []Effect `json:"effects"`
}

// Effect is a figure before and after a proposed change.
type Effect struct {
	Name   string `json:"name"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Intent is what the model took the question to ask.
type Intent struct {
	FollowsOn  bool   `json:"follows_on"`
	Standalone string `json:"standalone"`
	FirstDay   string `json:"first_day"`
	LastDay    string `json:"last_day"`
	Moves      string `json:"moves"`
	Chart      string `json:"chart"`
}

// Pin is what a tile has beyond a turn.
type Pin struct {
	Title string `json:"title"`
	// Sentence is the text of the pinned answer. It is shown for as long as a refresh gives the same Digest.
	Sentence string `json:"sentence"`
	Digest   string `json:"digest"`
	// Doubts are the pinned answer's warnings that running its query again would not bring back.
	Doubts []Warning `json:"doubts"`
	// Kind is the kind of chart to draw.
	Kind string `json:"kind"`
	// Picks names the columns to draw, if any were chosen.
	Picks []string `json:"picks,omitempty"`

	// RanAt is when the tile's answer was found, in Unix milliseconds.
	RanAt  int64  `json:"ran_at"`
	Period string `json:"period"`
	// Changes set that answer against the one before, which was found at ComparedWith.
	Changes      []string `json:"changes"`
	ComparedWith int64    `json:"compared_with"`
	// Failure says why the latest refresh failed. A failed refresh changes nothing else.
	Failure string `json:"failure"`
	// Moves is the user's choice of how the dates move, which overrides Intent.Moves. It is empty until they choose.
	Moves string `json:"moves,omitempty"`

	// Board is the id of the tile's board. It is empty for a tile of the first release, which had only one.
	Board string `json:"board,omitempty"`
	// OwnDates keeps the tile from following the board's period.
	OwnDates bool   `json:"own_dates,omitempty"`
	Alert    *Alert `json:"alert,omitempty"`
	// Setting words the board's period and filters as they were when the tile ran, and Unfollowed says which of them
	// it could not follow.
	Setting    string   `json:"setting,omitempty"`
	Unfollowed []string `json:"unfollowed,omitempty"`
	// Movements say for each column how a headline figure has moved since the period before.
	Movements []string `json:"movements,omitempty"`
	// Raised says what has passed the Alert's limit, or is empty.
	Raised string `json:"raised,omitempty"`
}

// Alert is a limit on the figures in one of a tile's columns.
type Alert struct {
	Column string  `json:"column"`
	Above  bool    `json:"above"`
	Limit  float64 `json:"limit"`
}

// Answer is how a run ended.
type Answer struct {
	Status      string    `json:"status"`
	Text        string    `json:"text"`
	Problem     *Problem  `json:"problem"`
	Warnings    []Warning `json:"warnings"`
	Caveats     []string  `json:"caveats"`
	Figures     []Figure  `json:"figures"`
	Explanation []string  `json:"explanation"`
	Choices     []string  `json:"choices"`
	Notes       []Note    `json:"notes"`
	Skills      []string  `json:"skills"`
	Steps       []Step    `json:"steps"`
	SQL         string    `json:"sql"`
	Result      *Result   `json:"result"`
	Chart       *Chart    `json:"chart"`
	Model       string    `json:"model"`
	DurationMS  int64     `json:"duration_ms"`
	// Bridge is the JSON of a reconcile.Bridge, if the answer has one.
	Bridge string `json:"bridge,omitempty"`
	// Waterfall is the JSON of a change.Change, if the answer has one.
	Waterfall string `json:"waterfall,omitempty"`
	// HasParts is set if the answer's results are those of the turns that have it as their Parent.
	HasParts     bool `json:"has_parts,omitempty"`
	OffersReview bool `json:"offers_review,omitempty"`
	// Metrics is set if the answer was built from the user's definitions alone.
	Metrics     *Request   `json:"metrics,omitempty"`
	Uses        []Use      `json:"uses,omitempty"`
	LeavesOut   bool       `json:"leaves_out,omitempty"`
	IncludesAll bool       `json:"includes_all,omitempty"`
	Proposals   []Proposal `json:"proposals,omitempty"`
}

// Problem says why a run failed.
type Problem struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// Warning is a doubt about an answer.
type Warning struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// Figure is a number in an answer's text, with the cells that it comes from.
type Figure struct {
	Text   string     `json:"text"`
	Source string     `json:"source"`
	Cells  []Position `json:"cells"`
}

// Position is where a cell stands in a result, counted from zero.
type Position struct {
	Row    int `json:"row"`
	Column int `json:"column"`
}

// Note is an entry of the database's notes that the model was given.
type Note struct {
	ID          string `json:"id"`
	Kind        string `json:"kind"`
	Subject     string `json:"subject"`
	Text        string `json:"text"`
	Unconfirmed bool   `json:"unconfirmed"`
}

// Step is one thing that the agent did.
type Step struct {
	Index        int    `json:"index"`
	Kind         string `json:"kind"`
	Label        string `json:"label"`
	Reason       string `json:"reason"`
	Status       string `json:"status"`
	Input        string `json:"input"`
	Recipient    string `json:"recipient"`
	Output       string `json:"output"`
	SQL          string `json:"sql"`
	Engine       string `json:"engine,omitempty"`
	Error        string `json:"error"`
	DurationMS   int64  `json:"duration_ms"`
	InputTokens  int    `json:"input_tokens"`
	OutputTokens int    `json:"output_tokens"`
}

// Result holds a result's columns and first rows. Store.Copy gives the other rows that were kept.
type Result struct {
	ID      string   `json:"id"`
	Columns []Column `json:"columns"`
	Preview Page     `json:"preview"`
	Kinds   []string `json:"kinds"`
}

// Column is a column of a result.
type Column struct {
	Name     string `json:"name"`
	Title    string `json:"title"`
	Role     string `json:"role"`
	Adds     bool   `json:"adds"`
	Total    bool   `json:"total"`
	Fraction bool   `json:"fraction,omitempty"`
}

// Page holds the first rows of a result. Total counts the rows of the stored copy.
type Page struct {
	Rows     [][]Cell `json:"rows"`
	Total    int      `json:"total"`
	Complete bool     `json:"complete"`
	Notice   string   `json:"notice"`
}

// Cell is one value.
type Cell struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Chart is a chart as it was last drawn.
type Chart struct {
	Kind   string   `json:"kind"`
	Title  string   `json:"title"`
	Axis   string   `json:"axis"`
	Labels []string `json:"labels"`
	Times  []int64  `json:"times"`
	Grain  string   `json:"grain"`
	Edges  []Cell   `json:"edges"`
	Series []Series `json:"series"`
	Note   string   `json:"note"`
	Picks  []string `json:"picks,omitempty"`
}

// Series is one set of values in a chart.
type Series struct {
	Name     string        `json:"name"`
	Values   []Cell        `json:"values"`
	Column   int           `json:"column"`
	Rows     []int         `json:"rows"`
	Summed   map[int][]int `json:"summed,omitempty"`
	Fraction bool          `json:"fraction,omitempty"`
}

// DoubleCheck is what came of working an answer out again.
type DoubleCheck struct {
	Agreement string `json:"agreement"`
	Message   string `json:"message"`
	Ways      []Way  `json:"ways"`
	Usage     Usage  `json:"usage"`
	Steps     []Step `json:"steps"`
}

// Way is one other query that a double-check tried.
type Way struct {
	Agreement   string   `json:"agreement"`
	Summary     string   `json:"summary"`
	Explanation []string `json:"explanation"`
	SQL         string   `json:"sql"`
}

// Usage is what a double-check cost.
type Usage struct {
	ModelCalls     int `json:"model_calls"`
	InputTokens    int `json:"input_tokens"`
	OutputTokens   int `json:"output_tokens"`
	ToolCalls      int `json:"tool_calls"`
	ValidToolCalls int `json:"valid_tool_calls"`
}

// Recap is what later questions are told of this one, with the privacy choices under which it was answered.
type Recap struct {
	Question string `json:"question"`
	SQL      string `json:"sql"`
	Written  string `json:"written"`
	Rows     string `json:"rows"`
	Answer   string `json:"answer"`
	Run      string `json:"run"`
	Policy   Policy `json:"policy"`
	// Standalone is empty unless the question followed on.
	Standalone string `json:"standalone,omitempty"`
	// Choices are the readings that Answer offered the user.
	Choices []string   `json:"choices,omitempty"`
	Shown   []Recalled `json:"shown,omitempty"`
}

// Recalled is a result as a later question may speak of it.
type Recalled struct {
	Title       string    `json:"title,omitempty"`
	SQL         string    `json:"sql"`
	Request     *Request  `json:"request,omitempty"`
	IncludesAll bool      `json:"includes_all,omitempty"`
	Columns     []string  `json:"columns"`
	Rows        [][]Cell  `json:"rows"`
	Total       int       `json:"total"`
	Method      []string  `json:"method"`
	Remarks     []string  `json:"remarks"`
	Scope       string    `json:"scope,omitempty"`
	Warnings    []Warning `json:"warnings"`
}

// Policy is what a model was allowed to see.
type Policy struct {
	Share  string         `json:"share"`
	Hidden []HiddenColumn `json:"hidden"`
}

// HiddenColumn is a column that a model was not allowed to see.
type HiddenColumn struct {
	Table  string `json:"table"`
	Column string `json:"column"`
}
