// Package gallery tests omw on the widgets of popular libraries, by the state that each library's own callback reports.
package gallery

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	. "github.com/omw-dev/omw/e2e/harness"
)

var (
	pages   = flag.String("pages", "pages", "the folder of the pages' sources")
	modules = flag.String("modules", "", "a file directly inside the node_modules folder that has the libraries")
)

func TestMain(m *testing.M) { os.Exit(Main(m, nil)) }

var bundles = sync.OnceValues(func() ([]api.OutputFile, error) {
	record, err := filepath.EvalSymlinks(*modules)
	if err != nil {
		return nil, err
	}
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{filepath.Join(*pages, "react.jsx"), filepath.Join(*pages, "plain.js")},
		NodePaths:   []string{filepath.Dir(record)},
		Outdir:      "/", Bundle: true, MinifyWhitespace: true, JSX: api.JSXAutomatic,
		Define: map[string]string{"process.env.NODE_ENV": `"production"`},
		Loader: map[string]api.Loader{".webp": api.LoaderDataURL, ".png": api.LoaderDataURL},
	})
	if len(built.Errors) > 0 {
		return nil, fmt.Errorf("%s", api.FormatMessages(built.Errors, api.FormatMessagesOptions{}))
	}
	return built.OutputFiles, nil
})

// show opens a widget of react.jsx or plain.js, and returns its snapshot.
func show(t *testing.T, source, widget string) (*Agent, Text) {
	files, err := bundles()
	Must(t, err)
	a := New(t)
	a.File("/react.css", "", "Content-Type: text/css")
	for _, file := range files {
		a.File(file.Path, string(file.Contents), "Content-Type: text/"+map[string]string{".js": "javascript", ".css": "css"}[filepath.Ext(file.Path)])
	}
	a.Page("/", fmt.Sprintf(`<link rel="stylesheet" href="/%s.css"><main style="margin: 40px; width: 600px"></main><script src="/%[1]s.js"></script>`, source))
	return a, a.Go("/?"+widget, Args{"snapshot": true}).Text("snapshot")
}

func TestOneCallSetsAWidget(t *testing.T) {
	several := []string{"Cherry", "Fig"}
	for _, each := range []struct {
		source, widget, control, action string
		value, state                    any
	}{
		{"react", "mui-select", "combobox", "select_option", "Cherry", "Cherry"},
		{"react", "mui-select-several", "combobox", "select_option", several, several},
		{"react", "mui-autocomplete", "combobox", "select_option", "cherry", "Cherry"},
		{"react", "mui-autocomplete-several", "combobox", "select_option", several, several},
		{"react", "mui-slider", "slider", "fill", "85", 85},
		{"react", "mui-switch", "switch", "check", nil, true},
		{"react", "mui-date", `group "Day"`, "fill", "2024-02-29", "2024-02-29"},
		{"react", "mui-time", `group "Start"`, "fill", "13:05", "13:05"},
		{"react", "radix-select", "combobox", "select_option", "Cherry", "Cherry"},
		{"react", "radix-slider", "slider", "fill", "87", 87},
		{"plain", "select2", "combobox", "select_option", "Cherry", "Cherry"},
		{"plain", "select2-several", "combobox", "select_option", several, several},
		{"plain", "choices", "combobox", "select_option", "Cherry", "Cherry"},
		{"plain", "choices-several", "combobox", "select_option", several, several},
		{"plain", "flatpickr", "textbox", "fill", "1990-03-14", "1990-03-14"},
		{"plain", "intl-tel-input", "textbox", "fill", "+442079460958", "+442079460958"},
		{"plain", "intl-tel-input", "country", "select_option", "Peru", "pe"},
		{"plain", "codemirror", "textbox", "fill", "if (a) {\n  b(\"c\");\n}", "if (a) {\n  b(\"c\");\n}"},
		{"plain", "xterm", "textbox", "fill", "ls -l", "ls -l"},
	} {
		t.Run(each.widget+" "+each.action, func(t *testing.T) {
			a, snapshot := show(t, each.source, each.widget)
			args := On(snapshot.Ref(each.control))
			if each.value != nil {
				args["value"] = each.value
			}
			a.Do(each.action, args)
			a.Eval("window.state").Equals(each.state)
			a.Snapshot().Lacks(`option "Damson"`)
		})
	}
}

func TestAMissingOptionLeavesTheWidgetAsItWas(t *testing.T) {
	for widget, source := range map[string]string{"mui-select": "react", "mui-autocomplete": "react", "radix-select": "react", "select2": "plain", "choices": "plain"} {
		t.Run(widget, func(t *testing.T) {
			a, snapshot := show(t, source, widget)
			a.Try("select_option", On(snapshot.Ref("combobox")), Args{"value": "Cherries"}).Fails("element_missing").Said().Has(`"Cherry"`)
			a.Eval("window.state ?? null").Equals(nil)
			a.Snapshot().Has("Apple").Lacks("Damson", "Cher")
		})
	}
}

func TestADialogOpensAndClosesWithinItsClick(t *testing.T) {
	for widget, source := range map[string]string{"radix-dialog": "react", "bootstrap-modal": "plain"} {
		t.Run(widget, func(t *testing.T) {
			a, snapshot := show(t, source, widget)
			opened := a.Click(snapshot.Ref("Edit")).Text("changes").Has("Profile")
			a.Eval("window.state").Equals("open")
			if source == "react" {
				a.Try("select_option", On(opened.Ref("combobox")), Args{"value": "Plum"}).Fails("element_missing")
			}
			a.Click(opened.Ref("Done")).Text("changes").Matches(`^- `).Lacks("+ ")
			a.Eval("window.state").Equals("closed")
		})
	}
}

func TestADragReordersAList(t *testing.T) {
	for widget, source := range map[string]string{"dnd-kit": "react", "sortable": "plain"} {
		t.Run(widget, func(t *testing.T) {
			a, _ := show(t, source, widget)
			a.Do("drag", Args{"from": `text="One"`, "to": `text="Three"`}).Text("changes").Has(`(now after "Three")`)
			a.Eval("window.state").Equals([]string{"Two", "Three", "One", "Four"})
			a.Do("drag", Args{"from": `text="Four"`, "to": `text="Two"`})
			a.Eval("window.state").Equals([]string{"Four", "Two", "Three", "One"})
		})
	}
}
