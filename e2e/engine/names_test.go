package engine

import (
	"flag"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

var accname = flag.String("accname", "", "a folder of web-platform-tests' accname pages, to count the names that are right")

// numberCases gives each case of a page an attribute to select it by, and lists the names that they should have.
const numberCases = `[...document.querySelectorAll("[data-expectedlabel]")].map((element, index) => {
	element.dataset.case = index;
	return {Name: element.dataset.testname, Want: element.dataset.expectedlabel};
})`

// TestAccessibleNames measures, and fails only if it finds nothing to measure. `make names` runs it.
func TestAccessibleNames(t *testing.T) {
	if *accname == "" {
		t.Skip("it needs pages from outside the project")
	}
	a, right, total := New(t), 0, 0
	pages := os.DirFS(*accname)
	Must(t, fs.WalkDir(pages, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".html") {
			return err
		}
		html, err := fs.ReadFile(pages, path)
		a.Go(a.File("/"+path, string(html), "Content-Type: text/html; charset=utf-8"))
		for i, each := range As[[]struct{ Name, Want string }](a.Eval(numberCases)) {
			got := As[string](a.Get(`[data-case="`+strconv.Itoa(i)+`"]`, "name"))
			if total++; collapsed(got) == collapsed(each.Want) {
				right++
			} else {
				t.Logf("%s: %s: got %q, want %q", path, each.Name, got, each.Want)
			}
		}
		return err
	}))
	if t.Logf("%s: %d of %d accessible names are right", Family, right, total); total == 0 {
		t.Error("no element there has data-expectedlabel")
	}
}

// collapsed folds ASCII white space only, as the tests' own harness does.
func collapsed(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" \t\n\f\r", r) }), " ")
}
