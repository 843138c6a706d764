package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync/atomic"
)

const (
	todoPath      = "/npm/todomvc/examples/react/"
	dashboardPath = "/dashboard/"
	stdtypesPath  = "/python/library/stdtypes.html"
	presetScripts = 200
)

const head = `<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,">`

const form = head + `<title>Order</title><h1>Order</h1>
<form onsubmit="return false">
<p><label>Name <input id="who"></label> <label>Email <input type="email"></label>
<p><label>Country <select><option>Japan<option>Peru</select></label> <label><input type="checkbox"> Gift wrap</label>
<p><button id="add" onclick="basket.textContent = ++clicks + ' in the basket'">Add</button> <a href="/form">Start over</a>
</form><p id="basket">Empty</p><script>var clicks = 0, runs = 0</script>`

// site serves every page, all from this machine.
type site struct {
	*httptest.Server
	formVisits atomic.Int64
}

func newSite(modules string) *site {
	s, mux := &site{}, http.NewServeMux()
	folder := func(prefix, dir string) { mux.Handle(prefix, http.StripPrefix(prefix, http.FileServer(http.Dir(dir)))) }
	folder("/npm/", modules)
	folder("/python/", "/usr/share/doc/python3.11/html")
	folder(dashboardPath, filepath.Join(modules, "admin-lte"))
	folder(dashboardPath+"plugins/jquery/", filepath.Join(modules, "jquery", "dist"))
	folder(dashboardPath+"plugins/bootstrap/", filepath.Join(modules, "bootstrap", "dist"))
	folder(dashboardPath+"plugins/fontawesome-free/", filepath.Join(modules, "@fortawesome", "fontawesome-free"))
	mux.HandleFunc(dashboardPath+"{$}", func(w http.ResponseWriter, _ *http.Request) {
		page, _ := os.ReadFile(filepath.Join(modules, "admin-lte", "index.html"))
		w.Write(regexp.MustCompile(`<link [^>]*href="https://[^>]*>`).ReplaceAll(page, nil))
	})
	mux.HandleFunc("/form", func(w http.ResponseWriter, _ *http.Request) {
		s.formVisits.Add(1)
		fmt.Fprint(w, form)
	})
	mux.HandleFunc("/upload", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, head+`<input type="file">`) })
	mux.HandleFunc("/rows/{count}", rows)
	mux.HandleFunc("/scripts", manyScripts)
	mux.HandleFunc("/part/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, "loaded++")
	})
	s.Server = httptest.NewServer(mux)
	return s
}

func rows(w http.ResponseWriter, r *http.Request) {
	count, _ := strconv.Atoi(r.PathValue("count"))
	fmt.Fprint(w, head+`<title>Stock</title><p id="sold">Nothing sold</p><script>var clicks = 0</script>
<table onclick="sold.textContent = ++clicks + ' sold'"><tr><th>Code<th>Name<th>Price<th>Action`)
	for i := range count {
		fmt.Fprintf(w, `<tr><td>K%d<td><a href="#item-%[1]d">Item %[1]d</a><td>%[1]d.50<td><button>Sell</button>`, i+1)
	}
}

func manyScripts(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	fmt.Fprint(w, head+"<script>var loaded = 0; onload = () => { document.title = loaded }</script>")
	for i := range presetScripts {
		fmt.Fprintf(w, `<script async src="/part/%d.js"></script>`, i)
	}
}
