// Package endurance checks, by what a server saw, that no command is lost, run twice or answered to the wrong caller
// while omw is at its limits and while things around it fail.
package endurance

import (
	"fmt"
	"os"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

func TestMain(m *testing.M) { os.Exit(Main(m, nil)) }

// TestEndurance shares one browser among its stories, so each also shows that the ones before it left omw working.
func TestEndurance(t *testing.T) {
	person := newPerson(t)
	for _, story := range []struct {
		name string
		run  func(*testing.T, *Person, *Agent)
	}{
		{"a crowd", crowd},
		{"a full queue and a full batch", fullQueueAndBatch},
		{"the largest request and result", largestRequestAndResult},
		{"the largest uploads", largestUploads},
		{"a page spins", pageSpins},
		{"a page crashes", pageCrashes},
		{"a crashed page is reloaded", crashedPageIsReloaded},
		{"a page floods", pageFloods},
		{"a client hangs up", clientHangsUp},
		{"clients stall while the extension idles", clientsStallWhileTheExtensionIdles},
		{"the disk is full", diskIsFull},
		{"the daemon is killed", daemonIsKilled},
		{"the background is killed", backgroundIsKilled},
		// Last, since the person's setup page does not come back.
		{"the browser is killed", browserIsKilled},
	} {
		t.Run(story.name, func(t *testing.T) {
			p := person.In(t)
			story.run(t, p, p.Agent())
		})
	}
}

// newPerson has a paired browser that allows scripts.
func newPerson(t *testing.T) *Person {
	p := NewPerson(t)
	p.Pair()
	p.Switch(SetupAllowScripts, "allowScripts", true)
	a := p.Agent()
	Until(t, "scripts are allowed", func() bool { return a.Try("evaluate", Args{"code": "1"}).Err.Code == "no_tab" })
	a.Do("close_session")
	return p
}

// shop asks the server for /order/ITEM at each click, and then shows the item.
const shop = `<title>Shop</title><input aria-label="Item"><p></p>
	<button onclick="const item = $('input').value; fetch('/order/' + item).then(() => $('p').textContent = 'Ordered ' + item)">Order</button>`

// order uses a shop, and checks that the server and this session each heard of it once.
func order(a *Agent, item string) {
	a.Fill("input", item).Is("value", item)
	a.Click("button")
	a.Do("wait", Args{"text": "Ordered " + item})
	a.Hits("/order/"+item, 1)
}

// bystander returns a check that another session, in a process of its own, can still do its work.
func bystander(a *Agent) (works func()) {
	other, orders := a.Another(), 0
	other.Page("/bystander", shop)
	other.Go(other.On("bystander.localhost") + "/bystander")
	return func() {
		orders++
		order(other, fmt.Sprint("bystander", orders))
		other.Screenshot()
	}
}

// hang starts a command that the server holds at a path, and returns once the server has seen it.
func hang(a *Agent, path string) (reply func() Reply) {
	a.Gate(path, "")
	reply = a.Start("evaluate", Args{"code": fmt.Sprintf("fetch(%q).then(() => 1)", path)})
	a.Await(path)
	return reply
}

func script(code string) Args { return Args{"code": code} }

// together runs work for each of count numbers at once.
func together(count int, work func(i int)) {
	done := make(chan struct{})
	for i := range count {
		go func() {
			defer func() { done <- struct{}{} }()
			work(i)
		}()
	}
	for range count {
		<-done
	}
}
