package harness

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// Text is output with checks, which report a difference and let the test go on.
type Text struct {
	t          *testing.T
	what, text string
}

// NewText gives a string the checks.
func NewText(t *testing.T, what, text string) Text { return Text{t, what, text} }

// ReadFile returns what a file holds.
func ReadFile(t *testing.T, path Text) Text {
	t.Helper()
	content, err := os.ReadFile(path.text)
	Must(t, err)
	return Text{t, path.text, string(content)}
}

func (x Text) String() string { return x.text }

func (x Text) check(holds bool, complaint, part string) {
	x.t.Helper()
	if !holds {
		x.t.Errorf("%s %s %#q:\n%s", x.what, complaint, part, clip(x.text, 1200))
	}
}

// Equals checks the whole text, apart from space around it.
func (x Text) Equals(want string) {
	x.t.Helper()
	x.check(strings.TrimSpace(x.text) == strings.TrimSpace(want), "is not", want)
}

// Has checks that each part is there.
func (x Text) Has(parts ...string) Text {
	x.t.Helper()
	for _, part := range parts {
		x.check(strings.Contains(x.text, part), "lacks", part)
	}
	return x
}

var (
	number = regexp.MustCompile(`^\d+$`)
	// The system picks the digits of a port and of a test's folder.
	chanceDigits = regexp.MustCompile(`(127\.0\.0\.1|localhost):\d+|/Test\w+`)
)

func mentions(text, part string) bool {
	if number.MatchString(part) {
		text = chanceDigits.ReplaceAllString(text, " ")
	}
	return strings.Contains(text, part)
}

// Lacks checks that no part is there. A number does not count where it is part of a port or of a test's folder.
func (x Text) Lacks(parts ...string) Text {
	x.t.Helper()
	for _, part := range parts {
		x.check(!mentions(x.text, part), "must not have", part)
	}
	return x
}

// Matches checks regular expressions, in which ^ and $ match at each line.
func (x Text) Matches(patterns ...string) Text {
	x.t.Helper()
	for _, pattern := range patterns {
		x.check(x.Count(pattern) > 0, "does not match", pattern)
	}
	return x
}

// Times checks how often a regular expression matches.
func (x Text) Times(want int, pattern string) Text {
	x.t.Helper()
	if got := x.Count(pattern); got != want {
		x.t.Errorf("%s matches %#q %d times, want %d:\n%s", x.what, pattern, got, want, clip(x.text, 1200))
	}
	return x
}

// Count says how often a regular expression matches.
func (x Text) Count(pattern string) int {
	return len(regexp.MustCompile("(?m)"+pattern).FindAllString(x.text, -1))
}

// Ref returns the first ref that follows a part on its line.
func (x Text) Ref(part string) string {
	x.t.Helper()
	return x.ref(part, `.*?`)
}

// RefAfter returns the first ref that follows a part, on any line.
func (x Text) RefAfter(part string) string {
	x.t.Helper()
	return x.ref(part, `(?s:.*?)`)
}

func (x Text) ref(part, gap string) string {
	x.t.Helper()
	found := regexp.MustCompile(regexp.QuoteMeta(part) + gap + `(@e\d+)`).FindStringSubmatch(x.text)
	if found == nil {
		x.t.Fatalf("%s has no ref after %#q:\n%s", x.what, part, clip(x.text, 1200))
	}
	return found[1]
}

var refNumber = regexp.MustCompile(`@e\d+`)

// Unnumbered writes every ref as @e.
func (x Text) Unnumbered() Text {
	return Text{x.t, x.what, refNumber.ReplaceAllString(x.text, "@e")}
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
