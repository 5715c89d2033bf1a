package guard

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// Statement is a single statement whose first words say that it only reads.
type Statement struct {
	// Text has no semicolon, and no comment at either end.
	Text   string
	Tokens []sqltoken.Token
	// Query is Text, or the part of it that is explained or described. It is empty for SHOW.
	Query string
}

var effects = map[string]string{
	"INSERT": AddsRows, "REPLACE": AddsRows, "LOAD": AddsRows, "UPDATE": ChangesRows, "MERGE": ChangesRows,
	"DELETE": DeletesRows, "TRUNCATE": DeletesRows, "LOCK": LocksRows,
	"CREATE": ChangesTables, "ALTER": ChangesTables, "DROP": ChangesTables,
	"SET": ChangesSetting, "PRAGMA": ChangesSetting, "COPY": OpensFile, "ATTACH": OpensFile, "EXPORT": OpensFile,
	"BEGIN": ControlsWrites, "START": ControlsWrites, "COMMIT": ControlsWrites, "ROLLBACK": ControlsWrites,
}

// Effect says what a statement that begins with verb would do, as a phrase for Would.
func Effect(verb string) string {
	if effect, known := effects[strings.ToUpper(verb)]; known {
		return effect
	}
	return DoesOther
}

// Read splits SQL into tokens. It refuses anything but a single statement that begins
// as a query, or that shows, describes or explains something.
func Read(syntax sqltoken.Syntax, sql string) (Statement, error) {
	if err := Whole(sql); err != nil {
		return Statement{}, err
	}
	tokens := slices.Collect(syntax.All(sql))
	for len(tokens) > 0 && tokens[len(tokens)-1].Is(";") {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return Statement{}, ErrEmpty
	}
	last := tokens[len(tokens)-1]
	from := func(first sqltoken.Token) string { return sql[first.Offset : last.Offset+len(last.Text)] }
	s, subject := Statement{Text: from(tokens[0]), Tokens: tokens}, tokens
	describes := tokens[0].Is("DESCRIBE", "DESC", "SUMMARIZE") || syntax == sqltoken.MySQL && tokens[0].Is("EXPLAIN")
	if describes || tokens[0].Is("EXPLAIN") {
		subject = afterOptions(tokens[1:])
	}
	switch {
	case len(subject) == 0, last.Is("-"):
		// MySQL would take two minus signs at the end of Text for the start of a comment.
		return s, syntaxError("The query ends too early.")
	case beginsQuery(subject[0]):
		s.Query = from(subject[0])
	case tokens[0].Is("SHOW"), describes && isTableName(subject):
	default:
		return s, Would(Effect(subject[0].Text))
	}
	if slices.ContainsFunc(tokens, func(t sqltoken.Token) bool { return t.Is(";") }) {
		return s, ErrSeveral
	}
	return s, checkSpelling(tokens)
}

func beginsQuery(t sqltoken.Token) bool {
	return t.Is("SELECT", "WITH", "VALUES", "TABLE", "FROM", "(")
}

// afterOptions skips the options that may follow EXPLAIN, and returns the remaining tokens.
func afterOptions(tokens []sqltoken.Token) []sqltoken.Token {
	if len(tokens) > 1 && tokens[0].Is("(") && !beginsQuery(tokens[1]) {
		tokens = tokens[slices.IndexFunc(tokens, func(t sqltoken.Token) bool { return t.Is(")") })+1:]
	}
	for len(tokens) > 1 && tokens[0].Is(
		"ANALYZE", "ANALYSE", "VERBOSE", "EXTENDED", "PARTITIONS", "FORMAT", "=", "JSON", "TREE", "TRADITIONAL") {
		tokens = tokens[1:]
	}
	return tokens
}

func isTableName(tokens []sqltoken.Token) bool {
	for i, t := range tokens {
		if t.Is(".") != (i%2 == 1) {
			return false
		}
	}
	return true
}

var number = regexp.MustCompile(`(?i)^(?:[\d_]*\.?[\d_]*(?:e[+-]?\d+)?|0x[\da-f]+|0b[01]+)$`)

// checkSpelling refuses the rare spellings that an engine may split into other tokens than
// sqltoken does. For example, MySQL finds the keyword INTO in 1.0INTO.
func checkSpelling(tokens []sqltoken.Token) error {
	var previous sqltoken.Token
	for _, t := range tokens {
		switch {
		case t.Kind == sqltoken.Symbol && t.Is("/*"):
			return Refuse("Comments that the server would run, such as /*! … */, are not allowed.")
		case t.Kind == sqltoken.Literal && strings.ContainsAny(t.Text[:1], ".0123456789") &&
			!number.MatchString(t.Text):
			return syntaxError("A number runs into a word. " +
				"Put a space between them, or quotes around a name that begins with a digit.")
		case t.Is(`\`), previous.Is("U") && t.Is("&") && t.Offset == previous.Offset+1:
			return syntaxError("Write characters as they are, with no backslash or U& escapes.")
		case strings.HasPrefix(t.Text, "'") && strings.HasPrefix(strings.ToUpper(previous.Text), "E'"):
			return syntaxError("Write the text as one literal.")
		}
		previous = t
	}
	return nil
}

func syntaxError(message string) error {
	return &source.QueryError{Fault: source.Syntax, Message: message}
}

// Name is a name in a statement, in lower case unless it was quoted.
type Name struct {
	Text string
	// Called is set if a parenthesis follows the name, and Dotted if a dot comes before it.
	Called, Dotted bool
	Bare           bool
	Next           sqltoken.Token
}

// Names yields the statement's words and quoted names.
func (s Statement) Names() iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for i, t := range s.Tokens {
			if t.Kind == sqltoken.Symbol || t.Kind == sqltoken.Literal {
				continue
			}
			name := Name{Text: t.Unquoted(), Bare: t.Kind == sqltoken.Word, Dotted: i > 0 && s.Tokens[i-1].Is(".")}
			if name.Bare {
				name.Text = strings.ToLower(t.Text)
			}
			if i+1 < len(s.Tokens) {
				name.Next, name.Called = s.Tokens[i+1], s.Tokens[i+1].Is("(")
			}
			if !yield(name) {
				return
			}
		}
	}
}
