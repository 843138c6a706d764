package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/sdk"
)

const (
	uploadBytes = 15 << 20
	// settling covers the minute for which a tab stays focused after an action.
	settling = 75 * time.Second
	// idleStep holds one round of all that omw does by the clock.
	idleStep  = 30 * time.Second
	idleSteps = 5
)

// footprint reads the daemon's memory, and the CPU time of idle sessions, from Linux's /proc.
func (b *bench) footprint() error {
	client, err := sdk.New(sdk.Options{})
	if err != nil {
		return err
	}
	status, err := client.Status(b.ctx)
	if err != nil {
		return err
	}
	if err := b.uploadTwice(client); err != nil {
		return err
	}
	report, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", status.PID))
	if err != nil {
		return err
	}
	peakKB, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(report)[1]), 64)
	b.target("The daemon's peak over the run, with two 15 MiB uploads at once, MB", peakKB/1024, 64)
	return b.idle(client, status.PID)
}

func (b *bench) uploadTwice(client *sdk.Client) error {
	path := filepath.Join(b.scratch, "large.bin")
	if err := os.WriteFile(path, make([]byte, uploadBytes), 0o600); err != nil {
		return err
	}
	outcomes := make(chan error)
	for i := range 2 {
		session := sdk.Session{Client: client, Name: fmt.Sprint("upload-", i), Browser: "chrome:managed"}
		defer session.CloseSession(b.ctx)
		go func() {
			_, openErr := session.Send(b.ctx, "navigate", args{"url": b.site.URL + "/upload"})
			_, uploadErr := session.Send(b.ctx, "upload", args{"selector": "input", "files": []string{path}})
			outcomes <- errors.Join(openErr, uploadErr)
		}()
	}
	return errors.Join(<-outcomes, <-outcomes)
}

// idle compares two new browsers of each family that have the same tabs. In one of them, the sessions have ended.
func (b *bench) idle(client *sdk.Client, daemonPID int) error {
	families := []protocol.Family{protocol.Chrome, protocol.Firefox}
	pids := map[string]int{}
	for _, family := range families {
		for _, profile := range []string{"held", "released"} {
			browser, err := client.StartBrowser(b.ctx, protocol.StartBrowser{Browser: family, Profile: profile, Headless: true})
			if err == nil {
				err = b.openIdleTabs(client, browser.Name, profile == "released")
			}
			if err != nil {
				return err
			}
			pids[browser.Name] = browser.PID
		}
	}
	time.Sleep(settling)
	readings := []processes{readProcesses()}
	for range idleSteps {
		time.Sleep(idleStep)
		readings = append(readings, readProcesses())
	}
	fmt.Print("\n| Idle, % of one core | Four sessions | The same tabs with no session |\n|---|---|---|\n")
	for _, family := range families {
		held, heldMost := idleLoad(readings, pids[string(family)+":held"])
		released, releasedMost := idleLoad(readings, pids[string(family)+":released"])
		fmt.Printf("| %s | %.2f | %.2f |\n", family.Title(), held, released)
		fmt.Printf("| %s, in its busiest step | %.2f | %.2f |\n", family.Title(), heldMost, releasedMost)
		if family == protocol.Chrome {
			b.target("Four idle sessions, beyond the same tabs with no session, % of a core", held-released, 0.3)
		}
	}
	daemonTicks := readings[idleSteps][daemonPID].ticks - readings[0][daemonPID].ticks
	fmt.Printf("| The daemon | %.2f | |\n", daemonTicks/(idleSteps*idleStep).Seconds())
	return nil
}

// idleLoad gives a browser's percentage of a core in its median step and in its busiest. Chrome collects a tab's garbage
// once, at a random time in its first minutes in the background, so a mean would compare only the browsers' luck.
func idleLoad(readings []processes, pid int) (median, most float64) {
	var steps []float64
	for i, reading := range readings[1:] {
		steps = append(steps, reading.ticksSince(readings[i], pid)/idleStep.Seconds()) // A tick is a hundredth of a second.
	}
	slices.Sort(steps)
	return steps[len(steps)/2], steps[len(steps)-1]
}

func (b *bench) openIdleTabs(client *sdk.Client, browser string, release bool) error {
	for i, page := range [][2]string{{"/form", "#add"}, {dashboardPath, "h1"}, {stdtypesPath, "h1"}, {"/rows/50000", "#sold"}} {
		session := sdk.Session{Client: client, Name: fmt.Sprint(strings.Replace(browser, ":", "-", 1), i), Browser: browser, Timeout: protocol.MaxTimeout}
		opened, err := session.Navigate(b.ctx, protocol.NavigateArgs{URL: b.site.URL + page[0], Snapshot: true})
		_, loadErr := session.Send(b.ctx, "wait", args{"load": "load"})
		_, clickErr := session.Send(b.ctx, "click", args{"selector": page[1]})
		if err = errors.Join(err, loadErr, clickErr); err == nil && release {
			_, err = session.Send(b.ctx, "release_tabs", args{"keep": []int{opened.TabID}})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type processes map[int]struct {
	parent int
	ticks  float64
}

func readProcesses() processes {
	all := processes{}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, err := os.ReadFile(path)
		if err != nil {
			continue
		}
		// The name, in brackets, may hold spaces.
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		number := func(text string) int {
			value, _ := strconv.Atoi(text)
			return value
		}
		pid := number(filepath.Base(filepath.Dir(path)))
		process := all[pid]
		process.parent, process.ticks = number(fields[1]), float64(number(fields[11])+number(fields[12]))
		all[pid] = process
	}
	return all
}

// ticksSince adds up the CPU time of a process and all below it.
func (p processes) ticksSince(before processes, root int) float64 {
	total := p[root].ticks - before[root].ticks
	for pid, process := range p {
		if process.parent == root {
			total += p.ticksSince(before, pid)
		}
	}
	return total
}
