package e2e

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
	"github.com/omw-dev/omw/protocol"
)

//go:embed testdata/stored/0.1.0/indexeddb.json
var firstDatabase string

func TestAfterAnUpgrade(t *testing.T) {
	p := NewPerson(t)
	a := NewAgent(t, NewSite(t), string(Family)+":stored")
	storedSettingsAreInForce(t, p, a)
	anotherProtocolIsNamed(t, p, a)
}

func storedSettingsAreInForce(t *testing.T, p *Person, a *Agent) {
	stopped := a.Another()
	token := NewReply(t, "omw connection", []byte(CLI(t, "connection").String()), nil).Text("token").String()
	stored := strings.NewReplacer("TOKEN", token, "stored-session", a.Session.Name, "stored-stopped", stopped.Session.Name).Replace(firstDatabase)
	p.Setup.Eval(`(({database, version, store, values}) => new Promise((resolve, reject) => {
		const opening = indexedDB.open(database, version);
		opening.onerror = () => reject(opening.error);
		opening.onsuccess = () => {
			const writing = opening.result.transaction(store, "readwrite");
			for (const [key, value] of Object.entries(values)) writing.objectStore(store).put(value, key);
			writing.oncomplete = () => resolve(opening.result.close());
		};
	}))(` + stored + `)`)
	p.KillBackground()

	p.Setup.AwaitText(SetupStatus, "Paused")
	p.Setup.Eval(`new Promise((resolve) => chrome.runtime.connect().onMessage.addListener(({settings}) => resolve(
		Object.entries((` + stored + `).values.settings)
			.filter(([name, value]) => name !== "token" && JSON.stringify(value) !== JSON.stringify(settings[name]))
			.map(([name]) => name))))`).Equals([]string{})
	p.Setup.Click(SetupPause)
	awaitStatus(t, a.Session.Browser+`","browser"`)

	// They were stored before omw asked about sites, and a list of sites is still the whole answer.
	p.Setup.Eval(`document.querySelector("#all-sites").checked`).Equals(false)
	a.Page("/", counter)
	a.Try("navigate", Args{"url": a.On("other.localhost")}).Fails("domain_blocked")
	p.Call("tabs.get", a.Go(a.On("shop.localhost")).Int("tabId")).Is("groupId", -1)
	a.Snapshot().Matches(`e70\d\d`)
	stopped.Try("navigate", Args{"url": a.On("shop.localhost")}).JSON().Has("stopped")
}

func awaitStatus(t *testing.T, part string) {
	t.Helper()
	Until(t, "omw status has "+part, func() bool { return strings.Contains(CLI(t, "status").String(), part) })
}

// anotherProtocolIsNamed makes each side see the extension as one protocol behind.
func anotherProtocolIsNamed(t *testing.T, p *Person, a *Agent) {
	p.InBackground(fmt.Sprintf(`(background) => {
		const real = background.fetch;
		background.mend = () => { background.fetch = real };
		background.fetch = async (url, options) => {
			const response = await real.call(background, url.replace("protocol=%d", "protocol=%d"), options);
			return url.includes("/ping") ? Response.json({...await response.json(), version: "9.8.7", protocol: %d}) : response;
		};
		return "";
	}`, protocol.Number, protocol.Number-1, protocol.Number+1))
	togglePause := func(status string) {
		p.Setup.Click(SetupPause)
		p.Setup.AwaitText(SetupStatus, status)
	}
	togglePause("Paused")
	Until(t, "the browser has left", func() bool { return CLI(t, "status").Count(a.Session.Browser+`","browser"`) == 0 })
	togglePause("Versions differ")
	for _, page := range []View{p.Setup, p.OpenPopup()} {
		page.AwaitText("#advice", "9.8.7").Has(protocol.Version, "protocol "+strconv.Itoa(protocol.Number+1), "Update the extension")
	}
	a.Within(briefWait).Try("list_tabs").Fails("browser_offline").JSON().Has("is omw "+protocol.Version+" with protocol", "update the extension")

	p.InBackground(`(background) => (background.mend(), "")`)
	awaitStatus(t, a.Session.Browser+`","browser"`)
	CLI(t, "status").Lacks("mismatched")
	a.Do("close_session")
}
