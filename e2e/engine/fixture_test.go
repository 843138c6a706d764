package engine

import (
	"regexp"
	"strings"
)

// fixture is a small page, and what actions on it print. A file holds many:
//
//	== a name
//	<button>Pay</button>
//	$ snapshot
//	button "Pay" @e1
//	$ get {"property": "role", "selector": "@e1"}
//	button
type fixture struct {
	name, html string
	steps      []step
}

type step struct{ command, output string }

var (
	fixtureStart = regexp.MustCompile(`(?m)^== `)
	stepStart    = regexp.MustCompile(`(?m)^\$ `)
)

func parse(file string) (fixtures []fixture) {
	for _, text := range fixtureStart.Split(file, -1)[1:] {
		parts := stepStart.Split(text, -1)
		var parsed fixture
		parsed.name, parsed.html, _ = strings.Cut(parts[0], "\n")
		for _, part := range parts[1:] {
			command, output, _ := strings.Cut(part, "\n")
			parsed.steps = append(parsed.steps, step{command, strings.TrimRight(output, "\n")})
		}
		fixtures = append(fixtures, parsed)
	}
	return fixtures
}

func format(fixtures []fixture) string {
	var texts []string
	for _, each := range fixtures {
		text := "== " + each.name + "\n" + each.html
		for _, step := range each.steps {
			text += strings.TrimSuffix("$ "+step.command+"\n"+step.output, "\n") + "\n"
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "\n")
}
