package provider

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode"

	"sqlqueryagent/backend/internal/base/problem"
)

const maxQuoteRunes = 300

// keyShaped matches providers' keys, also when an error echoes one partly masked.
var keyShaped = regexp.MustCompile(`\b(sk-|AIza)[\w*.-]{6,}|(?i:bearer) [\w*.~+/=-]{12,}`)

// problem words the fault: who failed, why, and what to do next.
func (f *fault) problem(endpoint Endpoint) *problem.Problem {
	message := f.explain(endpoint)
	if f.kind == problem.Rejected || f.kind == problem.ProviderDown || f.kind == problem.NoCredit {
		if detail := quotable(f.detail, endpoint); detail != "" {
			message += " It said: “" + detail + "”"
		}
	}
	return problem.New(f.kind, "%s", strings.ToUpper(message[:1])+message[1:])
}

func (f *fault) explain(endpoint Endpoint) string {
	server, model := serverName(endpoint), "“"+quotable(endpoint.Model, endpoint)+"”"
	local := endpoint.IsLocal()
	switch f.reason {
	case wrongAddress:
		return server + " does not answer like a model server. Check its address, which usually ends in /v1."
	case redirected:
		return server +
			" redirected the request, and your key and data go only to the address you set. " +
			"Set the address that it has moved to."
	case filtered:
		return server + " withheld the reply under its content rules. Reword the question or choose another model."
	case oversized:
		return server + " sent far more than any answer needs, so it was cut off. Try again or choose another model."
	case emptyStream:
		return server + " sent an empty reply, which usually means that the prompt is too long for " + model +
			". Raise the model's context length or start a new conversation."
	case unknownHost:
		return server +
			" could not be found on the network. Check your internet connection and the address, then try again."
	case untrusted:
		return server +
			" has a security certificate that this computer does not trust. " +
			"Check the address, or ask whoever runs your network."
	case byProxy:
		return f.detail
	case frozen:
		return server + " has stopped responding. " + afterAStall(endpoint)
	case dailyQuota:
		return server + " says that today’s allowance for " + model +
			" is used up. Choose another model, move to a plan with a higher limit, or ask again tomorrow."
	case noQuota:
		return server + " says that your plan has no allowance for " + model +
			". Choose another model, or move to a plan that includes it."
	case noTLS:
		return server + " does not use https. Start its address with http:// instead."
	}

	switch f.kind {
	case problem.WrongKey:
		if endpoint.Key == "" {
			return server + " needs an API key. Enter one, then try again."
		}
		return server + " did not accept the API key. Check that it is complete and still active, or enter a new one."
	case problem.NoCredit:
		return server +
			" says that the account is out of credit or over its spending limit. " +
			"Add credit or raise the limit, then try again."
	case problem.RateLimited:
		return server + " is limiting how often you can ask. Wait " + inWords(cmp.Or(f.wait, time.Minute)) +
			", then try again."
	case problem.Unreachable:
		if endpoint.Provider == Builtin {
			return server + " could not be reached. Try again."
		}
		if local {
			return server +
				" could not be reached. Start it (Ollama, LM Studio or llama.cpp) or check its address, then try again."
		}
		return server + " could not be reached. Check your internet connection and the address, then try again."
	case problem.Stalled:
		return server + " sent nothing for " + inWords(f.wait) + ". " + afterAStall(endpoint)
	case problem.CutOff:
		return "the connection to " + server + " broke before the reply was complete. Try again."
	case problem.UnknownModel:
		if local {
			return server + " has no model called " + model +
				". Download or load it there, or choose one that it lists."
		}
		return server + " has no model called " + model +
			" for this account. Check the name, or choose one that it lists."
	case problem.ToolsRefused:
		return server + " cannot use tools with " + model +
			". Change the mode to auto or direct, or choose another model."
	case problem.PromptTooLong:
		if local {
			return server + " says that the prompt is too long for " + model +
				". Raise the model's context length or start a new conversation."
		}
		return server + " says that the prompt is too long for " + model +
			". Start a new conversation, or choose a model with a larger context."
	case problem.ProviderDown:
		return server + " had a fault of its own. Try again in a moment, or choose another model."
	default:
		return fmt.Sprintf("%s refused the request (status %d). "+
			"Check the model and the account, or choose another model.", server, f.status)
	}
}

func afterAStall(endpoint Endpoint) string {
	switch endpoint.Provider {
	case Builtin:
		return "Close other programs and try again, or choose a smaller model."
	case Local:
		return "Restart it and try again, or choose a smaller model."
	default:
		return "Try again in a moment, or choose another model."
	}
}

// serverName names the server for a message. It includes the host unless that is the provider's default.
func serverName(endpoint Endpoint) string {
	info, _ := Find(endpoint.Provider)
	switch {
	case endpoint.Provider == Builtin:
		return "the model on this computer"
	case endpoint.Provider == Local:
		return "the local server at " + endpoint.host()
	case endpoint.host() == Endpoint{BaseURL: info.BaseURL}.host():
		return info.Name
	default:
		return info.Name + " at " + endpoint.host()
	}
}

func inWords(wait time.Duration) string {
	count, unit := wait.Seconds(), "second"
	switch {
	case wait >= 2*time.Hour:
		count, unit = wait.Hours(), "hour"
	case wait >= time.Minute:
		count, unit = wait.Minutes(), "minute"
	}
	if count <= 1 {
		return "a " + unit
	}
	return fmt.Sprintf("%.0f %ss", math.Ceil(count), unit)
}

// quotable makes text from a server or a setting fit to show: one short line, with no secrets and no terminal escapes.
func quotable(text string, endpoint Endpoint) string {
	for _, secret := range secrets(endpoint) {
		// Hiding anything shorter would shred the text, and protect nothing.
		if len(secret) >= 4 {
			text = strings.NewReplacer(secret, "[hidden]", url.QueryEscape(secret), "[hidden]").Replace(text)
		}
	}
	text = keyShaped.ReplaceAllString(text, "[hidden]")
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > maxQuoteRunes {
		return string(line[:maxQuoteRunes]) + "…"
	}
	return string(line)
}

func secrets(endpoint Endpoint) []string {
	found := []string{endpoint.Key}
	address, err := url.Parse(endpoint.BaseURL)
	if err != nil {
		return found
	}
	password, _ := address.User.Password()
	found = append(found, password, address.User.Username())
	for _, values := range address.Query() {
		found = append(found, values...)
	}
	for segment := range strings.SplitSeq(address.Path, "/") {
		if len(segment) >= 16 {
			found = append(found, segment)
		}
	}
	return found
}
