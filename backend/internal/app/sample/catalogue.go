package sample

import (
	"math"
	"time"
)

// product is an entry in the catalogue. Every price is a multiple of 0.5, which
// a float holds exactly, so sums show no rounding noise and totals match their items.
type product struct {
	name       string
	category   string
	price      float64
	popularity float64
	// peak is the month in which the product sells best.
	peak time.Month
}

const allYear time.Month = 0

var catalogue = []product{
	{"House Blend Coffee", "Coffee & Tea", 14.5, 30, allYear},
	{"Single Origin Coffee", "Coffee & Tea", 19, 16, allYear},
	{"Jasmine Green Tea", "Coffee & Tea", 9.5, 9, allYear},
	{"Spiced Winter Tea", "Coffee & Tea", 10.5, 6, time.December},
	{"Cold Brew Jug", "Coffee & Tea", 32, 4, time.July},
	{"Pour-Over Kettle", "Coffee & Tea", 58, 5, allYear},
	{"Espresso Machine", "Coffee & Tea", 349, 1.6, time.December},

	{"Stoneware Mug", "Kitchen", 16, 21, allYear},
	{"Cast Iron Pan", "Kitchen", 49, 10, allYear},
	{"Chef's Knife", "Kitchen", 89, 7, allYear},
	{"Oak Cutting Board", "Kitchen", 38, 6, allYear},
	{"Enamel Casserole", "Kitchen", 139, 3.5, time.November},
	{"Linen Apron", "Kitchen", 29, 2.5, allYear},
	{"Pasta Maker", "Kitchen", 74, 1, allYear},

	{"Beeswax Candle", "Home", 12.5, 15, time.December},
	{"Wool Blanket", "Home", 95, 7, time.January},
	{"Cotton Towel Set", "Home", 44, 5, allYear},
	{"Reading Lamp", "Home", 79, 4, time.November},
	{"Glass Vase", "Home", 27, 2.5, time.April},
	{"Wall Clock", "Home", 52, 1.2, allYear},
	{"Jute Rug", "Home", 169, 0.9, allYear},

	{"Steel Water Bottle", "Outdoors", 24, 13, time.July},
	{"Day Backpack", "Outdoors", 85, 6, time.June},
	{"Picnic Blanket", "Outdoors", 42, 4, time.June},
	{"Camping Lantern", "Outdoors", 36, 3, time.August},
	{"Hammock", "Outdoors", 69, 2, time.July},
	{"Two-Person Tent", "Outdoors", 229, 1.3, time.June},

	{"Herb Seed Kit", "Garden", 11.5, 8, time.April},
	{"Terracotta Planter", "Garden", 22, 6, time.May},
	{"Pruning Shears", "Garden", 31, 3, time.March},
	{"Watering Can", "Garden", 34, 2.5, time.June},
	{"Bird Feeder", "Garden", 26, 1.4, time.January},

	{"Dotted Notebook", "Stationery", 13, 14, time.September},
	{"Weekly Planner", "Stationery", 21, 5, time.January},
	{"Fountain Pen", "Stationery", 46, 3, allYear},
	{"Brass Desk Tray", "Stationery", 28, 0.7, allYear},
}

// demandIn is the weight of the product being chosen in the given month.
func (p product) demandIn(month time.Month) float64 {
	if p.peak == allYear {
		return p.popularity
	}
	return p.popularity * (1 + 0.8*math.Cos(2*math.Pi*float64(month-p.peak)/12))
}

// chanceOfAnother is how likely a buyer is to take one more: cheap things sell by the handful.
func (p product) chanceOfAnother() float64 {
	return min(0.4, 6/p.price)
}

func (p product) priceOn(day time.Time) float64 {
	if inNovemberSale(day) {
		return math.Round(p.price*0.85*2) / 2
	}
	return p.price
}
