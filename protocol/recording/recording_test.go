package recording

import (
	"reflect"
	"strings"
	"testing"

	"github.com/omw-dev/omw/protocol"
)

func file(steps string) []byte { return []byte(`{"version":1,"steps":[` + steps + `]}`) }

func bind(content []byte, values map[string]string) ([]Bound, error) {
	parsed, err := Parse(content)
	if err != nil {
		return nil, err
	}
	return parsed.Bind(values)
}

func TestAnEditedFileReadsTheSame(t *testing.T) {
	values := map[string]string{"new_item": "Milk"}
	clean, err := bind(file(`{"action":"fill","args":{"selector":"#a","value":"{{new_item}}"},"expect":["navigation"]}`), values)
	if err != nil {
		t.Fatal(err)
	}
	edited, err := bind([]byte("\uFEFF{\r\n\t\"steps\" : [\r\n {\"expect\": [\"Navigation\"], \"args\": {\"value\": \"{{ New-Item }}\",\r\n\"selector\": \"#a\"}, \"action\": \" Fill\"} ],\r\n \"version\": 1.0 }\r\n"), values)
	if err != nil || !reflect.DeepEqual(edited[0].Call, clean[0].Call) || !reflect.DeepEqual(edited[0].Written.Expect, clean[0].Written.Expect) {
		t.Errorf("got %+v, %v; want %+v", edited, err, clean)
	}
}

func TestABadFileIsRefusedWithItsCause(t *testing.T) {
	const good = `{"action":"navigate","args":{"url":"a.test"}},`
	for content, want := range map[string]string{
		"{\n\"version\": 1,\nsteps}": "line 3 is not valid JSON",
		"":                           "not valid JSON",
		`[]`:                         "not a recording",
		`{"version":3,"more":1}`:     "version 3",
		`{"version":1,"steps":[]}`:   "1 to 1000",
		string(file(good + `3`)):     "step 2: it must be a JSON object",
		string(file(good + `{"action":"click","arg":{}}`)):                            `step 2: unknown field "arg"`,
		string(file(good + `{"action":"clik"}`)):                                      `step 2 (clik): unknown action`,
		string(file(good + `{"action":"click","args":{"selector":" @E4"}}`)):          "@E4 is a ref",
		string(file(good + `{"action":"click","unreplayable":"it is odd"}`)):          "it is odd",
		string(file(`{"action":"fill","args":{"selector":"{{a}}","value":"{{b}}"}}`)): "--set a=VALUE --set b=VALUE",
		string(file(`{"action":"batch","args":{"steps":[{"action":"list_tabs"}]}}`)):  "one by one",
		strings.Repeat(" ", MaxBytes+1):                                               "larger than",
	} {
		if _, err := bind([]byte(content), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", content, err, want)
		}
	}
}

func TestAValueStaysTextWhereverItGoes(t *testing.T) {
	values := map[string]string{"v": `a"b&c {{v}}`, "site": "https://a.test/x", "host": "a.test:80"}
	for _, c := range []struct{ argument, text, want string }{
		{"value", "{{v}} {{{{v}}", `a"b&c {{v}} {{v}}`},
		{"script", `f("{{v}}")`, `f("a\"b&c {{v}}")`},
		{"selector", `text="{{v}}"`, `text="a\"b&c {{v}}"`},
		{"selector", `text={{v}}`, `text=a"b&c {{v}}`},
		{"url", "{{site}}?q={{v}}", "https://a.test/x?q=a%22b%26c%20%7B%7Bv%7D%7D"},
		{"url", "http://{{host}}/", "http://a.test:80/"},
		{"url", "http://{{host}}:{{host}}@b.test/", "http://a.test%3A80:a.test%3A80@b.test/"},
	} {
		if got := fill(protocol.Content(c.argument), c.text, values); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.argument, c.text, got, c.want)
		}
	}
}

func FuzzLiteralTextSurvivesTheFile(f *testing.F) {
	for _, seed := range []string{"{{a}}", "{{{a}}}", "{{{{", "{ {{ {{{", "•••\r\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		written, _ := Recording{Version, []Step{{Action: "fill", Args: protocol.Args{"selector": "a", "value": Literal(text)}}}}.Format()
		steps, err := bind(written, nil)
		if err != nil || steps[0].Call.Args["value"] != text {
			t.Errorf("%q came back as %+v, %v", text, steps, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(file(`{"action":"click","args":{"selector":"{{a}}","tabId":1},"frame":["iframe"],"expect":["dialog"],"opensTab":2}`))
	f.Add(file(`{"action":"release_tabs","args":{"keep":[1,"x",null]}},null`))
	f.Fuzz(func(t *testing.T, content []byte) {
		parsed, err := Parse(content)
		if err != nil {
			return
		}
		parsed.Bind(map[string]string{"a": "b"})
		written, _ := parsed.Format()
		again, err := Parse(written)
		if rewritten, _ := again.Format(); err != nil || string(rewritten) != string(written) {
			t.Errorf("%s was read back as %s, %v", written, rewritten, err)
		}
	})
}

// Time that grew faster than the input would keep this from ending.
func TestHugeArgumentsAreFilled(t *testing.T) {
	const count = 400_000
	for _, argument := range []string{"selector", "url", "script"} {
		if got := fill(protocol.Content(argument), strings.Repeat("{{a}}", count), map[string]string{"a": "b"}); got != strings.Repeat("b", count) {
			t.Errorf("%s became %.20q, of %d bytes", argument, got, len(got))
		}
	}
}
