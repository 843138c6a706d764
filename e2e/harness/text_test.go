package harness

import "testing"

func TestANumberIsNotFoundInDigitsOfChance(t *testing.T) {
	for _, each := range []struct {
		text, part string
		want       bool
	}{
		{"http://127.0.0.1:45555/", "5555", false},
		{"http://shop.localhost:55551/", "5555", false},
		{"/tmp/TestReplay2675555756/003/you.txt", "5555", false},
		{"http://127.0.0.1:45555/?card=5555444433331111", "5555", true},
		{`{"card":5555}`, "5555", true},
		{"http://localhost:45555/", "localhost:45555", true},
	} {
		if got := mentions(each.text, each.part); got != each.want {
			t.Errorf("mentions(%q, %q) = %v", each.text, each.part, got)
		}
	}
}
