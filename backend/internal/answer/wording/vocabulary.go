package wording

import (
	"slices"
	"strings"
)

// vocabulary is a list of lower-case words. These lists read the model's text, to find fault with it. They are mostly
// English. In another language fewer mistakes are found, and nothing true is marked for the lack of a word.
type vocabulary []string

func list(words string) vocabulary { return strings.Fields(words) }

func (v vocabulary) has(word string) bool { return slices.Contains(v, word) }

var (
	english = list("the is was are were has have had with of and by from than")

	rising = list("rose risen rise rises rising grew grown grow grows growing increase increased increases " +
		"increasing climbed jumped surged soared gained doubled up stieg stiegen gestiegen wuchs hausse augmenté " +
		"subió subieron aumentó aumentaron creció aumentou cresceu")
	falling = list("fell fallen fall falls falling dropped drop drops decline declined declines declining " +
		"decrease decreased decreases decreasing shrank slipped dipped plunged halved down sank sanken gesunken " +
		"fiel baisse baissé diminué bajó bajaron cayó disminuyó caiu diminuiu")
	greater = list("more higher greater larger bigger ahead exceeded exceeds outsold outperformed beat overspent " +
		"mehr höher")
	lesser = list("less fewer lower smaller behind trailed trails short underspent weniger niedriger")
	// above and below give a direction only before what is compared with, as in "over budget".
	above, below = list("over above über"), list("under below unter")
	gains        = list("profit surplus gain growth")

	highest = list("most highest largest biggest greatest")
	lowest  = list("least lowest smallest fewest")
	leading = list("top best led leads leader leading strongest")
	lagging = list("worst weakest")
	// qualifiers show that a superlative is not said of one row among all.
	qualifiers = list("second third fourth fifth next among after followed one two three four five other others " +
		"otherwise except apart excluding besides recent recently per then each rest")
	negations = list("not no never t neither nor without nicht kein keine pas não")

	// comparing words turn to another row than the one that was named.
	comparing = slices.Concat(highest, lowest, list("from than vs versus compared against previous prior last earlier "+
		"before next others rest runner range ranging between followed after von gegenüber als contre frente"))
	levels = list("to from at with auf von à a")
	// within stands between a figure and the row that it belongs to, as in "5 in March".
	within = list("in for during im für en em pour")
	wholes = list("of des der vom du de del do da")
	// bounding words stand before a number that is a threshold, a rank or an id, and not a result.
	bounding = list("over under above below than least most exceeding exceeds exceed exceeded beyond within between " +
		"and or to top bottom first last past next previous not short target threshold limit goal id no number " +
		"order invoice über unter als mindestens letzten que moins dessus derniers menos últimos acima > < ≥ ≤ #")
	timeUnits = list("second minute hour day week month quarter year tag tage tagen woche wochen monat monate " +
		"monaten jahr jahre jahren jour semaine mois an día dia semana mese mes año ano")
	averaging = list("average averaged averages averaging mean typical per")
	// baselines are what a figure is compared with, and so is the base of a percentage.
	baselines = list("budget budgeted target plan planned forecast goal quota previous prev prior last before old " +
		"baseline total all")
	changes  = list("change growth variance difference diff delta profit net yoy mom")
	percents = list("pct percent percentage share rate ratio margin discount growth change fraction proportion " +
		"anteil quote prozent taux tasa")
)
