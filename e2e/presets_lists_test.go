package e2e

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/omw-dev/omw/daemon/launcher"
	. "github.com/omw-dev/omw/e2e/harness"
	"github.com/omw-dev/omw/extensions"
	"github.com/omw-dev/omw/protocol"
)

// listedURL is an address made from one filter. No two have one host.
type listedURL struct {
	URL  string `json:"url"`
	Tag  string `json:"tag"`
	host string
	// plain marks a filter that blocks a whole host with no condition.
	plain bool
}

func sampleOfTheLists(t *testing.T) (sample []listedURL) {
	filter := regexp.MustCompile(`^(@@)?(?:\|\|([a-z0-9.-]+\.[a-z]+))?(\^|/[\w./?=&-]+)(?:\$(.*))?$`)
	seen, counts := map[string]bool{}, map[string]int{}
	for _, name := range []string{"easylist", "easyprivacy"} {
		file, err := os.Open("../extensions/filters/" + name + ".txt.gz")
		Must(t, err)
		defer file.Close()
		text, err := gzip.NewReader(file)
		Must(t, err)
		for lines := bufio.NewScanner(text); lines.Scan(); {
			parts := filter.FindStringSubmatch(lines.Text())
			if parts == nil {
				continue
			}
			exception, host, path, options := parts[1] != "", parts[2], strings.TrimPrefix(parts[3], "^"), parts[4]
			plain := !exception && path == "" && options == ""
			kind, every := fmt.Sprint(exception, host == "", path == "", options == ""), 130
			switch {
			case plain:
				every = 1500
			case exception:
				every = 25
			}
			if host == "" {
				host = fmt.Sprintf("host%d.example", len(sample))
			}
			if counts[kind]++; counts[kind]%every == 1 && !seen[host] {
				seen[host] = true
				sample = append(sample, listedURL{"http://" + host + path, []string{"script", "img"}[len(sample)%2], host, plain})
			}
		}
	}
	return sample
}

// agentInOwnBrowser starts a paired, headless browser with options that omw browser start does not offer.
func agentInOwnBrowser(t *testing.T, options launcher.Options) (a *Agent, stop func()) {
	config, err := Home.Load()
	Must(t, err)
	options.Headless, options.Dir, options.Downloads = true, t.TempDir(), t.TempDir()
	options.Settings = &protocol.ManagedSettings{Token: config.Token, Profile: "lists", AllowScripts: true, AllowedSites: []string{}}
	browser, err := launcher.Launch(t.Context(), options)
	Must(t, err)
	a = NewAgent(t, NewSite(t), string(options.Family)+":lists")
	Until(t, "the browser is connected", func() bool { return a.Try("list_tabs").Err == nil })
	return a, func() {
		a.Do("close_session")
		browser.Close()
	}
}

func TestPagesLoadWhenTheListsDoNot(t *testing.T) {
	built, err := extensions.Files(string(Family))
	Must(t, err)
	damaged := t.TempDir()
	Must(t, os.CopyFS(damaged, built))
	Must(t, os.WriteFile(filepath.Join(damaged, "filters/engine.bin.packed"), []byte("cut short"), 0o644))
	a, stop := agentInOwnBrowser(t, launcher.Options{Family: Family, Extension: os.DirFS(damaged)})
	defer stop()
	a.Go(resourcePage(a), Args{"preset": "zen", "environment": true})
	a.Await(adScript)
	a.Hits("/photo.png", 0)
	a.Do("preset", Cmd("status")).Is("network", true).Is("environmentState", "unavailable").Text("fallback").Has("lists did not load")
}

// hostsRequested loads the sample in a browser whose only way out is a proxy on loopback, and returns what that saw.
func hostsRequested(t *testing.T, family protocol.Family, sample []listedURL) map[string]bool {
	var requested sync.Map
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requested.Store(strings.TrimSuffix(r.Host, ":443"), true)
		if r.Host != "news.example" {
			w.WriteHeader(http.StatusNotFound)
		}
		io.WriteString(w, "<!doctype html><p>News")
	}))
	defer proxy.Close()
	extension, err := extensions.Files(string(family))
	Must(t, err)
	options := launcher.Options{Family: family, Extension: extension}
	port := proxy.Listener.Addr().(*net.TCPAddr).Port
	if family == protocol.Chrome {
		options.Args = []string{"--proxy-server=" + proxy.URL}
	} else {
		options.Prefs = map[string]any{"network.proxy.type": 1, "network.proxy.http": "127.0.0.1", "network.proxy.http_port": port,
			"network.proxy.ssl": "127.0.0.1", "network.proxy.ssl_port": port}
	}
	a, stop := agentInOwnBrowser(t, options)
	defer stop()
	a.Go("http://news.example/", Args{"preset": "anti-ad"})
	list, err := json.Marshal(sample)
	Must(t, err)
	a.Eval(`Promise.all(` + string(list) + `.map(({url, tag}) => new Promise((ended) =>
		document.body.append(Object.assign(document.createElement(tag), {onload: ended, onerror: ended, src: url}))))).then(() => 0)`)
	// Taken now, since a browser may connect to the host of a navigation before it asks whether to send anything.
	hosts := map[string]bool{}
	for host := range requested.Range {
		hosts[host.(string)] = true
	}
	for _, listed := range sample {
		if listed.plain && !hosts[listed.host] {
			a.Go("http://"+listed.host).Is("blocked", true).Is("url", "http://news.example/")
			break
		}
	}
	return hosts
}

func TestBothBrowsersGiveTheSameVerdicts(t *testing.T) {
	if Firefox {
		t.Skip("it starts both browsers, so one suite is enough")
	}
	sample := sampleOfTheLists(t)
	inChrome, inFirefox := hostsRequested(t, protocol.Chrome, sample), hostsRequested(t, protocol.Firefox, sample)
	allowed := 0
	for _, listed := range sample {
		chrome, firefox := inChrome[listed.host], inFirefox[listed.host]
		if chrome != firefox || chrome && listed.plain {
			t.Errorf("%s %s: requested by Chrome %t, by Firefox %t", listed.Tag, listed.URL, chrome, firefox)
		}
		if chrome {
			allowed++
		}
	}
	if t.Logf("%d of %d allowed", allowed, len(sample)); len(sample) < 200 || allowed < 20 || allowed > len(sample)-100 {
		t.Error("the sample should hold at least 200 addresses, with plenty of each verdict")
	}
}
