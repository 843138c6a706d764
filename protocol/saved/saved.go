// Package saved reads files as editors and shells save them.
package saved

import (
	"errors"

	"github.com/tidwall/jsonc"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrEncoding refuses bytes whose letters could only be guessed.
var ErrEncoding = errors.New("it is not valid UTF-8; save it as UTF-8")

// JSON takes UTF-8, or UTF-16 with its mark, and blanks comments and trailing commas. Lines keep their numbers.
func JSON(file []byte) ([]byte, error) {
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), file)
	if err != nil {
		return nil, ErrEncoding
	}
	return jsonc.ToJSONInPlace(text), nil
}
