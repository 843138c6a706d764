package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Code names a kind of failure. It is an error itself, so errors.Is(err, ErrStaleRef) works.
type Code string

// The error codes.
const (
	ErrInvalidRequest      Code = "invalid_request"
	ErrInvalidArgs         Code = "invalid_args"
	ErrUnauthorized        Code = "unauthorized"
	ErrForbidden           Code = "forbidden"
	ErrDomainBlocked       Code = "domain_blocked"
	ErrPathRefused         Code = "path_refused"
	ErrCommandNotSent      Code = "command_not_sent"
	ErrWaitTimeout         Code = "wait_timeout"
	ErrSessionBrowser      Code = "session_browser"
	ErrTabBusy             Code = "tab_busy"
	ErrStaleRef            Code = "stale_ref"
	ErrDialogOpen          Code = "dialog_open"
	ErrAmbiguousSelector   Code = "ambiguous_selector"
	ErrAmbiguousTab        Code = "ambiguous_tab"
	ErrFileExists          Code = "file_exists"
	ErrApprovalPending     Code = "approval_pending"
	ErrRequestTooLarge     Code = "request_too_large"
	ErrBusy                Code = "busy"
	ErrUnsupported         Code = "unsupported"
	ErrNoTab               Code = "no_tab"
	ErrTabMissing          Code = "tab_missing"
	ErrRestrictedTab       Code = "restricted_tab"
	ErrBorrowedTab         Code = "borrowed_tab"
	ErrNavigationFailed    Code = "navigation_failed"
	ErrElementMissing      Code = "element_missing"
	ErrElementHidden       Code = "element_hidden"
	ErrElementDisabled     Code = "element_disabled"
	ErrElementCovered      Code = "element_covered"
	ErrElementActionFailed Code = "element_action_failed"
	ErrStateMismatch       Code = "state_mismatch"
	ErrEvaluationFailed    Code = "evaluation_failed"
	ErrFrameMissing        Code = "frame_missing"
	ErrFrameUnavailable    Code = "frame_unavailable"
	ErrHistoryMissing      Code = "history_missing"
	ErrRequestMissing      Code = "request_missing"
	ErrBodyUnavailable     Code = "body_unavailable"
	ErrDownloadFailed      Code = "download_failed"
	ErrResultTooLarge      Code = "result_too_large"
	ErrDebuggerUnavailable Code = "debugger_unavailable"
	ErrBrowserError        Code = "browser_error"
	ErrInternal            Code = "internal"
	ErrBrowserOffline      Code = "browser_offline"
	ErrOutcomeUnknown      Code = "outcome_unknown"
)

// CodeGroup lists the codes that share an HTTP status.
type CodeGroup struct {
	Status int
	Codes  []Code
}

// Codes holds every error code, by HTTP status.
var Codes = []CodeGroup{
	{400, []Code{ErrInvalidRequest, ErrInvalidArgs}},
	{401, []Code{ErrUnauthorized}},
	{403, []Code{ErrForbidden, ErrDomainBlocked, ErrPathRefused}},
	{408, []Code{ErrCommandNotSent, ErrWaitTimeout}},
	{409, []Code{
		ErrSessionBrowser, ErrTabBusy, ErrStaleRef, ErrDialogOpen, ErrAmbiguousSelector,
		ErrAmbiguousTab, ErrFileExists, ErrApprovalPending,
	}},
	{413, []Code{ErrRequestTooLarge}},
	{429, []Code{ErrBusy}},
	{501, []Code{ErrUnsupported}},
	{502, []Code{
		ErrNoTab, ErrTabMissing, ErrRestrictedTab, ErrBorrowedTab, ErrNavigationFailed,
		ErrElementMissing, ErrElementHidden, ErrElementDisabled, ErrElementCovered, ErrElementActionFailed,
		ErrStateMismatch, ErrEvaluationFailed, ErrFrameMissing, ErrFrameUnavailable, ErrHistoryMissing,
		ErrRequestMissing, ErrBodyUnavailable, ErrDownloadFailed, ErrResultTooLarge, ErrDebuggerUnavailable,
		ErrBrowserError, ErrInternal,
	}},
	{503, []Code{ErrBrowserOffline}},
	{504, []Code{ErrOutcomeUnknown}},
}

func (c Code) Error() string { return string(c) }

// Status is the HTTP status of a reply with this code. A code from a newer extension gets 502.
func (c Code) Status() int {
	for _, group := range Codes {
		if slices.Contains(group.Codes, c) {
			return group.Status
		}
	}
	return 502
}

// Error is a failure as it travels on the wire.
type Error struct {
	Code       Code    `json:"code" ts:"ErrorCode"`
	Message    string  `json:"message"`
	Hint       string  `json:"hint,omitempty" doc:"The next step."`
	Dispatched *bool   `json:"dispatched,omitempty" doc:"Whether input was sent to the page."`
	Refusal    Refusal `json:"refusal,omitempty" enum:"malformed wrong exhausted expired" doc:"Why POST /pair refused a code."`
	// Step is the step of a batch that failed, counted from 1, and Results holds those before it.
	Step    int               `json:"step,omitempty" omw:"daemon"`
	Results []json.RawMessage `json:"results,omitempty" omw:"daemon"`
}

// Refusal tells an extension, which has its own words and languages, why a pairing code was refused.
type Refusal string

// The refusals. A code that was used, or never issued, counts as expired.
const (
	RefusalMalformed Refusal = "malformed"
	RefusalWrong     Refusal = "wrong"
	RefusalExhausted Refusal = "exhausted"
	RefusalExpired   Refusal = "expired"
)

// Errorf makes an Error with a formatted message.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// WithHint sets the next step and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string {
	if e.Hint == "" {
		return string(e.Code) + ": " + e.Message
	}
	return string(e.Code) + ": " + e.Message + "\nhint: " + e.Hint
}

// Unwrap returns the code.
func (e *Error) Unwrap() error { return e.Code }

// AsError finds the Error in err's chain, and calls anything else internal.
func AsError(err error) *Error {
	if wire, ok := errors.AsType[*Error](err); ok {
		return wire
	}
	return &Error{Code: ErrInternal, Message: err.Error()}
}

// FileExists refuses to replace a file.
func FileExists(path string) *Error {
	return Errorf(ErrFileExists, "%q already exists", path).WithHint("give another path, or none")
}

// UploadTooLarge refuses files past the limit of one upload.
func UploadTooLarge() *Error {
	return Errorf(ErrRequestTooLarge, "the files are larger than %d MiB in all", MaxUploadBytes>>20)
}
