package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// job is work in a real application. isDone asks the application's own data.
type job struct {
	app, name string
	do        func(a *agent, in *app)
	isDone    func(in *app) bool
}

func hasAll(text string, parts ...string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

// The patterns fit the snapshots of all the tools, so some have a form for each.
var jobs = []job{
	{"django", "Django: sign in, add an order", func(a *agent, in *app) {
		a.open(in.url + "/admin/")
		a.fill(`textbox "Username`, user)
		a.submit(`textbox "Password`, password)
		a.moved()
		a.follow(`link "Orders"`)
		a.follow(`link "Add order"`)
		a.fill(`textbox "Reference`, "B-7")
		a.pick(`combobox (@e|\[[^\n]*ref)`, `searchbox`, "Maple Prints")
		a.selectOption(`combobox "Status`, "Paid")
		a.fill(`textbox "Due`, "2031-03-14")
		a.fill(`spinbutton "Total`, "42.50")
		a.follow(`button "Save"`)
		a.see("was added successfully")
	}, func(in *app) bool {
		return hasAll(in.get("/data"), `"B-7", "customer__name": "Maple Prints", "status": "paid", "due": "2031-03-14", "total": "42.50"`)
	}},
	{"django", "Django: find and edit a customer", func(a *agent, in *app) {
		a.open(in.url + "/admin/")
		a.follow(`link "Customers"`)
		a.submit(`textbox "Search`, "Kelp Dairy")
		a.moved()
		a.follow(`link "Kelp Dairy"`)
		a.fill(`textbox "City`, "Bergen")
		a.toggle(`checkbox "Active"`)
		a.follow(`button "Save"`)
		a.see("was changed successfully")
	}, func(in *app) bool {
		return hasAll(in.get("/data"), `"dairy@kelp.example", "city": "Bergen", "active": false`)
	}},
	{"gitea", "Gitea: sign in, create a repository", func(a *agent, in *app) {
		a.open(in.url + "/user/login?redirect_to=/repo/create")
		a.fill(`textbox "Username or Email`, user)
		a.submit(`textbox "Password`, password)
		a.moved()
		a.fill(`textbox "Repository Name`, "tools")
		a.toggle(`checkbox "Make repository private`)
		a.pick(`combobox[^\n]*"License"|License\n[^\n]*\n?[^\n]*combobox|Select a license file`, "", "MIT")
		a.follow(`button "Create Repository"`)
		a.see("LICENSE")
	}, func(in *app) bool {
		return hasAll(in.get("/api/v1/repos/agent/tools"), `"private":true`) && hasAll(in.get("/api/v1/repos/agent/tools/raw/LICENSE"), "MIT License")
	}},
	{"gitea", "Gitea: file, label and close an issue", func(a *agent, in *app) {
		a.open(in.url + "/agent/shop")
		a.follow(`link "Issues 24"`)
		a.follow(`link "New Issue"`)
		a.fill(`textbox "Title"`, "Totals are rounded twice")
		a.fill(`textbox "Leave a comment"`, "Seen on invoices over 1,000.")
		a.pick(`combobox[^\n]*(\n[^\n]*strong[^\n]*)?Labels`, "", "bug")
		a.follow(`button "Create Issue"`)
		a.fill(`textbox "Leave a comment"`, "Fixed in main.")
		a.follow(`button "Close with Comment"`)
		a.see("closed this issue")
	}, func(in *app) bool {
		const issue = "/api/v1/repos/agent/shop/issues/25"
		return hasAll(in.get(issue), "rounded twice", `"name":"bug"`, `"state":"closed"`) && hasAll(in.get(issue+"/comments"), "Fixed in main.")
	}},
	{"code-server", "code-server: edit and save a file", func(a *agent, in *app) {
		a.open(in.url + "/?folder=" + in.folder + "/project")
		a.click(`treeitem "src"`)
		a.dblclick(`treeitem "settings.py"`)
		a.rewrite(`textbox "(settings.py|The editor)|- code \[`, "TAX_RATE = 0.21")
		a.press("Control+s")
	}, func(in *app) bool { return strings.TrimSpace(in.file("src/settings.py")) == "TAX_RATE = 0.21" }},
	{"code-server", "code-server: run a command in the terminal", func(a *agent, in *app) {
		a.click(`button "Toggle Panel`)
		a.submit(`textbox "Terminal 1`, "grep -c def src/prices.py > count.txt")
	}, func(in *app) bool { return in.file("count.txt") == "100\n" }},
}

// turn is the time that a model is taken to need for one call.
const turn = 3 * time.Second

// realJobs has each tool do every job, in applications with the same new data.
func (b *bench) realJobs() error {
	tools := b.some(omwCLI, omwFirefox, agentBrowser, playwright)
	calls, tokens := make([]figures, len(jobs)), make([]figures, len(jobs))
	total := map[string]figures{"calls": {}, "wasted": {}, "tokens": {}, "seconds": {}, "done": {}}
	for i := range jobs {
		calls[i], tokens[i] = figures{}, figures{}
	}
	for _, t := range tools {
		var running *app
		a := &agent{tool: t}
		for i, each := range jobs {
			if i == 0 || each.app != jobs[i-1].app {
				var err error
				if running, err = b.startApp(each.app); err != nil {
					return err
				}
			}
			t.outputs, t.spent, a.wasted = nil, 0, 0
			each.do(a, running)
			isDone := t.err == nil && soon(func() bool { return each.isDone(running) })
			read := strings.Join(t.outputs, "\n")
			count, err := b.tokens(read)
			calls[i][t.name], tokens[i][t.name] = float64(len(t.outputs)), count
			for name, figure := range map[string]float64{"calls": calls[i][t.name], "wasted": float64(a.wasted), "tokens": count, "seconds": t.spent.Seconds()} {
				total[name][t.name] += figure
			}
			if isDone {
				total["done"][t.name]++
			} else {
				fmt.Fprintf(os.Stderr, "%s did not finish %q: %v\n", t.name, each.name, t.err)
			}
			if b.verbose {
				fmt.Fprintf(os.Stderr, "=== %s, %s: %d wasted\n%s\n", t.name, each.name, a.wasted, strings.Join(t.outputs, "\n---\n"))
			}
			if t.err = nil; i == len(jobs)-1 || jobs[i+1].app != each.app || err != nil {
				t.navigate(b.site.URL + "/form")
				running.stop()
			}
			if err != nil {
				return err
			}
		}
	}
	for at, rows := range [][]figures{calls, tokens} {
		row := table([]string{"Real jobs, calls", "Real jobs, tokens read"}[at], tools)
		for i, each := range jobs {
			row(each.name, rows[i])
		}
	}
	row := table("All real jobs", tools)
	row(fmt.Sprintf("Jobs done, of %d", len(jobs)), total["done"])
	row("Calls", total["calls"])
	row("Wasted calls", total["wasted"])
	row("Tokens read", total["tokens"])
	row("Seconds in calls", total["seconds"])
	withModel := figures{}
	for name, seconds := range total["seconds"] {
		withModel[name] = seconds + total["calls"][name]*turn.Seconds()
	}
	row("The same, with 3 seconds a call for the model", withModel)
	for _, name := range []string{omwCLI, omwFirefox} {
		title := "Real jobs" + strings.TrimPrefix(name, omwCLI)
		b.target(title+": share of calls wasted", total["wasted"][name]/total["calls"][name], 0.05)
		b.target(title+": calls, × the fewest", total["calls"][name]/total["calls"].least(agentBrowser, playwright), 0.6)
		b.target(title+": tokens, × the fewest", total["tokens"][name]/total["tokens"].least(agentBrowser, playwright), 0.6)
		b.target(title+": time with the model's, × the least", withModel[name]/withModel.least(agentBrowser, playwright), 0.6)
	}
	return nil
}

// soon gives an application a few seconds to store what it was sent.
func soon(holds func() bool) bool {
	for end := time.Now().Add(5 * time.Second); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}
