package sample

import (
	"math/rand/v2"
	"strings"
)

// market is a country that the shop sells to.
type market struct {
	country string
	share   float64
	cities  []string
}

var markets = []market{
	{"United States", 31, []string{"New York", "Chicago", "Seattle", "Austin", "Denver", "Boston"}},
	{"United Kingdom", 18, []string{"London", "Manchester", "Edinburgh", "Bristol"}},
	{"Germany", 14, []string{"Berlin", "Hamburg", "Munich"}},
	{"Canada", 10, []string{"Toronto", "Vancouver", "Montreal"}},
	{"France", 8, []string{"Paris", "Lyon", "Nantes"}},
	{"Netherlands", 6, []string{"Amsterdam", "Utrecht"}},
	{"Australia", 5, []string{"Sydney", "Melbourne"}},
	{"Spain", 3.5, []string{"Madrid", "Valencia"}},
	{"Japan", 2.5, []string{"Tokyo", "Osaka"}},
	{"Brazil", 2, []string{"São Paulo"}},
}

const (
	givenNames = `Ada Aiko Amara Anders Bea Bruno Carmen Chen Dara Diego Elena Emil Farah Felix
		Greta Hana Hugo Imani Ines Ivan Jonas Kai Lena Leo Malik Maya Nadia Noor Olive Omar
		Pablo Priya Quinn Ravi Rosa Sami Tess Theo Yara Zoe`
	surnameStarts = "Alder Amber Birch Cedar Clover Fern Hazel Juniper Maple Pebble Thistle Willow"
	surnameEnds   = "brook croft dale field gate hill mere wick"
)

// shuffledNames returns every name that the syllables can make, which is about
// twice as many as the shop needs. No two are alike, so grouping by name is safe.
func shuffledNames(random *rand.Rand) []string {
	var names []string
	for given := range strings.FieldsSeq(givenNames) {
		for start := range strings.FieldsSeq(surnameStarts) {
			for end := range strings.FieldsSeq(surnameEnds) {
				names = append(names, given+" "+start+end)
			}
		}
	}
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names
}
