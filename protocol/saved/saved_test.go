package saved

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"testing"
	"unicode/utf16"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = `{"name": "José // 😀,]"}`
	wide := func(order binary.ByteOrder) string {
		encoded, _ := binary.Append(nil, order, utf16.Encode([]rune("\uFEFF"+clean+"\r\n")))
		return string(encoded)
	}
	for name, file := range map[string]string{
		"clean": clean, "marked": "\uFEFF" + clean, "PowerShell": wide(binary.LittleEndian), "big-endian": wide(binary.BigEndian),
		"edited": "// who\r\n{/* \"a\" */\"name\": \"José // 😀,]\", // last\r\n}",
	} {
		var got struct{ Name string }
		text, err := JSON([]byte(file))
		if err := errors.Join(err, json.Unmarshal(text, &got)); err != nil || got.Name != "José // 😀,]" {
			t.Errorf("%s: got %q, %v", name, got.Name, err)
		}
	}
	for _, file := range []string{"\"Jos\xe9\"", "\uFEFF\"Jos\xe9\"", "\"Jos\"\xc3"} {
		if _, err := JSON([]byte(file)); !errors.Is(err, ErrEncoding) {
			t.Errorf("%q: got %v", file, err)
		}
	}
}
