package llm

// EstimateTokens guesses how many tokens text takes. Schemas and rows are denser
// than prose, so it counts three bytes to a token and errs on the high side.
func EstimateTokens(text string) int { return (len(text) + 2) / 3 }
