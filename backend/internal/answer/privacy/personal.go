package privacy

import (
	"regexp"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// personalNames matches the words of a column's name that suggest facts about a person. It has the usual names in
// English, German, French, Spanish, Italian, Portuguese and Dutch.
var personalNames = regexp.MustCompile(`(?:^| )(?:` + strings.Join([]string{
	`(?:first|last|middle|maiden|given|family|full|patient) ?name|surname|[vn](?:or|ach)name|pr[eé]nom|apellidos?`,
	`cognome|sobrenome|achternaam`,
	`e ?mails?|courriel|correo|(?:tele|cell)?phones?|telefo+no?e?|t[eé]l[eé]phone|teléfono|mobile (?:no|number)`,
	`address\d?|adresse?|street|stra(?:ss|ß)e|direcci[oó]n|indirizzo|endereço`,
	`dob|birth ?(?:date|day)?|geburts(?:datum|tag)|naissance|nacimiento|nascita|nascimento|geboortedatum`,
	`ssn|social security|national (?:id|insurance)|passport|tax (?:id|number)|driver s? ?licen[cs]e|dni|cpf|bsn`,
	`iban|bank account|(?:credit )?card (?:no|number)|credit card|password|passwort`,
	`salary|salaries|wages?|gehalt|lohn|salaire|sal[aá]ri[os]|sueldo|stipendio`,
	`diagnos(?:is|es|e|i|tic)|diagn[oó]stico|medication|disability|ethnicity|religion|sexual orientation`,
}, "|") + `)(?: |$)`)

// aboutTheFact matches the last word of a name that counts, dates or flags a fact instead of holding it, as in
// address_id and email_verified.
var aboutTheFact = regexp.MustCompile(`^(?:is|has|total|number of) | (?:count|type|status|verified|sent|at|opt ?in)$|` +
	`(?:address|phone|mail) id$`)

// Personal lists the columns whose names suggest facts about a person. It is a guess, to be offered to the user.
func (s Source) Personal() (found []source.ColumnName) {
	for _, table := range s.Tables {
		for _, column := range table.Columns {
			name := strings.Join(words.Split(column), " ")
			if !table.View && personalNames.MatchString(name) && !aboutTheFact.MatchString(name) {
				found = append(found, source.ColumnName{Table: table.Name, Column: column})
			}
		}
	}
	return found
}
