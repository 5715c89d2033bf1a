package verify_test

import "sqlqueryagent/backend/internal/sql/verify"

// trueWarnings lists the gold queries that really have the fault that they are warned of.
// The list is model-labelled, by reading each query beside its data.
var trueWarnings = map[string][]string{
	// The join leaves out rows whose key has no match.
	verify.DroppedRows: {
		"spider-dev-93", "spider-dev-94", "spider-dev-109", "spider-dev-110",
		"bird-dev-255", "bird-dev-788", "bird-dev-835",
	},
	// Numbers stored as text are sorted or compared as text, so that "98" comes after "230".
	verify.NumberAsText: {
		"spider-dev-95", "spider-dev-96", "spider-dev-125", "spider-dev-126", "spider-dev-131", "spider-dev-132",
		"spider-dev-133", "spider-dev-134", "spider-dev-159", "spider-dev-160", "spider-dev-165",
		"spider-dev-166", "spider-dev-167", "spider-dev-168", "spider-dev-169", "spider-dev-170",
	},
	// The value is stored in another case, with spaces around it, or not at all.
	verify.UnknownValue: {
		"spider-dev-203", "spider-dev-204", "spider-dev-205", "spider-dev-206", "spider-dev-207", "spider-dev-208",
		"spider-dev-209", "spider-dev-210", "spider-dev-211", "spider-dev-212", "spider-dev-215", "spider-dev-216",
		"spider-dev-217", "spider-dev-218", "spider-dev-219", "spider-dev-220", "spider-dev-255", "spider-dev-256",
		"spider-dev-387", "spider-dev-388", "spider-dev-583", "spider-dev-584",
		"bird-dev-271",
	},
	// Rows are counted or added once for each row that is joined to them.
	verify.FanOut: {
		"bird-dev-197", "bird-dev-198", "bird-dev-263", "bird-dev-269", "bird-dev-298", "bird-dev-317", "bird-dev-330",
		"defog-instruct_advanced-33",
	},
	verify.IntegerDivision: {"defog-instruct_advanced-31"},
}
