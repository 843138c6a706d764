package cli

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// The extension's tests read the same verdicts. `make fuzz` has the extension write fresh ones.
func TestSitesAreJudgedAsTheExtensionJudgesThem(t *testing.T) {
	content, err := os.ReadFile(cmp.Or(os.Getenv("OMW_FUZZ_SITES"), "../extensions/shared/testdata/sites.json"))
	var verdicts map[string]bool
	if err := cmp.Or(err, json.Unmarshal(content, &verdicts)); err != nil || len(verdicts) == 0 {
		t.Fatal("no verdicts:", err)
	}
	for entry, want := range verdicts {
		if got := checkSites([]string{"example.com", entry}) == nil; got != want {
			t.Errorf("%q is a site: %v here, %v in the extension", entry, got, want)
		}
	}
}

func FuzzSitesIgnoreCaseAndPadding(f *testing.F) {
	for _, seed := range []string{"https://*.a.com:80/b", "[::a]", "0xa.1", "%4a@%4a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, entry string) {
		upper := strings.NewReplacer("a", "A", "h", "H", "x", "X").Replace(entry)
		if clean, typed := checkSites([]string{entry}), checkSites([]string{" " + upper + "\r\n"}); (clean == nil) != (typed == nil) {
			t.Errorf("%q gives %v, but %v", entry, clean, typed)
		}
	})
}
