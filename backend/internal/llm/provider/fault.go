package provider

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/base/problem"
)

// fault is a failed request, classified but not yet worded.
type fault struct {
	kind   problem.Kind
	reason reason
	// passing is set if the same request may well succeed in a moment.
	passing bool
	status  int
	// detail is the server's own explanation. It may hold secrets.
	detail string
	// clues is all that the server said about the error, in lower case.
	clues string
	// wait is how long the server asked us to wait or, for a stall, how long we did.
	wait       time.Duration
	toldToWait bool
}

// reason tells apart faults of one kind that call for different advice.
type reason int

const (
	_ reason = iota
	wrongAddress
	redirected
	filtered
	oversized
	emptyStream
	unknownHost
	untrusted
	noTLS
	frozen
	byProxy
	dailyQuota
	noQuota
)

func (f *fault) Error() string { return fmt.Sprintf("%s (status %d)", f.kind, f.status) }

func (f *fault) mentions(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(f.clues, phrase) })
}

// refusal reads an error in any provider's form: an object, a string, either of them
// in an array, or plain text. An error in mid-stream has the status 200.
func refusal(status int, header http.Header, body string) *fault {
	f := &fault{status: status}
	if body = strings.TrimSpace(body); gjson.Valid(body) {
		report := gjson.Parse(body)
		for _, wrapper := range []string{"0", "error"} {
			if inner := report.Get(wrapper); inner.Type != gjson.Null {
				report = inner
			}
		}
		f.clues = strings.ToLower(report.String())
		f.detail = cmp.Or(report.Str, report.Get("message").Str, report.Get("detail").Str)
		if upstream := gjson.Get(report.Get("metadata.raw").Str, "error.message").Str; upstream != "" {
			// OpenRouter's own message is only "Provider returned error".
			f.detail = upstream
		}
		if code := int(report.Get("code").Int()); status == http.StatusOK && code >= 400 && code < 600 {
			f.status = code
		}
		if delay, err := time.ParseDuration(report.Get("details.#.retryDelay|0").Str); err == nil {
			// This is Gemini's form of Retry-After.
			f.wait, f.toldToWait = delay, true
		}
	} else if !strings.HasPrefix(body, "<") {
		f.detail, f.clues = body, strings.ToLower(body)
	}
	if wait, ok := retryAfter(header); ok {
		f.wait, f.toldToWait = wait, true
	}
	return f
}

func retryAfter(header http.Header) (time.Duration, bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second)), true
	}
	if moment, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(moment)), true
	}
	return 0, false
}

// asFault classifies the error of a request.
func asFault(err error, hadTools bool) *fault {
	if f, ok := errors.AsType[*fault](err); ok {
		if f.kind == "" {
			f.classify(hadTools)
		}
		return f
	}
	if proxy, ok := errors.AsType[*problem.Problem](err); ok {
		return &fault{kind: proxy.Kind, reason: byProxy, detail: proxy.Message}
	}
	network, _ := errors.AsType[*net.OpError](err)
	switch {
	case is[*http.MaxBytesError](err):
		return &fault{kind: problem.CutOff, reason: oversized}
	case is[*net.DNSError](err):
		return &fault{kind: problem.Unreachable, reason: unknownHost}
	case is[*tls.CertificateVerificationError](err):
		return &fault{kind: problem.Unreachable, reason: untrusted}
	case errors.Is(err, http.ErrSchemeMismatch):
		return &fault{kind: problem.Unreachable, reason: noTLS}
	case is[brokenBody](err), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF),
		network != nil && (network.Op == "read" || network.Op == "write"):
		return &fault{kind: problem.CutOff, passing: true}
	default:
		return &fault{kind: problem.Unreachable}
	}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// classify goes by wording as well as status, since providers disagree on statuses:
// Gemini reports a wrong key as 400, and Anthropic a lack of credit.
func (f *fault) classify(hadTools bool) {
	switch {
	case f.status >= 300 && f.status < 400:
		f.kind, f.reason = problem.Rejected, redirected
	case f.status == http.StatusPaymentRequired,
		// The words "quota" and "billing" are not enough, because Gemini uses both for its limits per minute.
		f.mentions("insufficient_quota", "credit_balance_exhausted", "spend_limit_exceeded", "usage_limit_exceeded",
			"billing_error", "credit balance is too low", "credits are depleted", "api usage limits",
			"key limit exceeded"):
		f.kind = problem.NoCredit
	case f.status == http.StatusUnauthorized,
		f.mentions("invalid_api_key", "api_key_invalid", "api key not valid", "valid api key", "api key expired",
			"authentication_error", "reported as leaked"):
		f.kind = problem.WrongKey
	case f.status == http.StatusTooManyRequests && f.mentions("limit: 0,", "limit: 0\\n", `limit: 0"`):
		f.kind, f.reason = problem.RateLimited, noQuota
	case f.status == http.StatusTooManyRequests && f.mentions("perday", "free-models-per-day"):
		// Gemini names the quota only in the details, and asks for a wait of seconds even when it is the daily one.
		f.kind, f.reason = problem.RateLimited, dailyQuota
	case f.status == http.StatusTooManyRequests, f.mentions("rate_limit", "slow_down"):
		f.kind, f.passing = problem.RateLimited, true
	case f.status == http.StatusRequestEntityTooLarge,
		f.mentions("context_length_exceeded", "exceed_context_size", "context length", "context size", "context window",
			"prompt is too long", "prompt too long", "input token count"):
		f.kind = problem.PromptTooLong
	case hadTools && f.refusesTools():
		f.kind = problem.ToolsRefused
	case f.status < 500 && f.lacksModel():
		f.kind = problem.UnknownModel
	case f.status == http.StatusNotFound && !f.mentions("no endpoints"), f.status == http.StatusMethodNotAllowed,
		f.status == http.StatusNotImplemented, f.mentions("unexpected endpoint"):
		f.kind, f.reason = problem.Rejected, wrongAddress
	case f.status >= 500, f.status == http.StatusOK, f.status == http.StatusRequestTimeout,
		f.status == http.StatusConflict:
		f.kind, f.passing = problem.ProviderDown, true
	default:
		f.kind = problem.Rejected
	}
}

func (f *fault) refusesTools() bool {
	return f.mentions("support tool", "support function", "--jinja", "--enable-auto-tool-choice") ||
		// Every request streams, so a server that takes tools only without streaming takes none.
		f.mentions("tools with stream", "tools and stream", "stream with tool", "streaming with tool") ||
		f.mentions("tools", "tool use", "tool calling", "function calling") &&
			f.mentions("not supported", "unsupported", "not enabled", "unrecognized", "unknown field")
}

func (f *fault) lacksModel() bool {
	return f.mentions("model_not_found", "not a valid model", "invalid model", "unknown model", "no such model",
		"no models loaded", "model is required", "no endpoints found for") ||
		f.mentions("model") && f.mentions("not found", "not_found", "does not exist", "no longer available")
}
