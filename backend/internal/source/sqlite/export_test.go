package sqlite

// OpenWithLimits lets tests reach the caps with small queries.
var OpenWithLimits = open
