// Command bench compares omw with its peers in one run. docs/performance.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

// bench is what every section works with.
type bench struct {
	ctx context.Context
	// omw is the binary, peers the folder with their node_modules, and scratch a folder that is removed at the end.
	omw, peers, scratch string
	// apps is the folder of the scripts that start the real applications.
	apps    string
	verbose bool
	site    *site
	tools   []*tool
	targets []string
	undo    []func()
}

var sections = []struct {
	name string
	run  func(*bench) error
}{
	{"jobs", (*bench).realJobs},
	{"calls", (*bench).calls},
	{"todo", (*bench).todo},
	{"snapshots", (*bench).snapshots},
	{"scale", (*bench).scale},
	{"presets", (*bench).presets},
	{"footprint", (*bench).footprint},
}

func main() {
	log.SetFlags(0)
	b := &bench{}
	flag.StringVar(&b.omw, "omw", "", "the omw binary")
	flag.StringVar(&b.peers, "peers", "", "the folder in which the peers are installed")
	flag.StringVar(&b.apps, "apps", "", "the folder of the applications' scripts")
	b.verbose = os.Getenv("VERBOSE") != ""
	only := flag.String("only", "", "some sections, with commas between: jobs, calls, todo, snapshots, scale, presets, footprint")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b.ctx = ctx
	if err := b.run(strings.FieldsFunc(strings.ToLower(*only), func(r rune) bool { return r == ',' || r == ' ' })); err != nil {
		log.Fatal("bench: ", err)
	}
}

func (b *bench) run(only []string) (err error) {
	if b.omw == "" || b.peers == "" {
		return errors.New("run it with make bench")
	}
	chosen := slices.Clone(sections[:0])
	for _, section := range sections {
		if len(only) == 0 || slices.Contains(only, section.name) {
			chosen = append(chosen, section)
		}
	}
	if len(chosen) < len(only) {
		return fmt.Errorf("one of %s is not a section", strings.Join(only, ", "))
	}
	defer func() {
		for _, undo := range slices.Backward(b.undo) {
			undo()
		}
	}()
	if b.scratch, err = os.MkdirTemp("", "omw-bench"); err != nil {
		return err
	}
	b.undo = append(b.undo, func() { os.RemoveAll(b.scratch) })
	// Nothing of the person's is read or changed, by omw or by a peer.
	os.Setenv("HOME", b.scratch)
	os.Setenv("OMW_HOME", filepath.Join(b.scratch, "omw"))
	b.site = newSite(b.modules())
	b.undo = append(b.undo, b.site.Close)
	if err := b.startTools(); err != nil {
		return err
	}
	for _, section := range chosen {
		if err := section.run(b); err != nil {
			return fmt.Errorf("%s: %w", section.name, err)
		}
	}
	fmt.Printf("\n| Target | Chrome | At most | |\n|---|---|---|---|\n%s\n", strings.Join(b.targets, "\n"))
	return nil
}

func (b *bench) modules(path ...string) string {
	return filepath.Join(append([]string{b.peers, "node_modules"}, path...)...)
}
