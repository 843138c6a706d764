package protocol

import (
	"maps"
	"slices"
	"strings"
)

// zeroIsUseless lists the arguments for which 0 is valid, but is no more than a filler among other fillers.
var zeroIsUseless = []string{"maxDepth", "amount", "quality", "width", "height", "latitude longitude"}

// isEmpty is true of what a client puts in an argument that it has no value for.
func isEmpty(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), func(inner any) bool { return !isEmpty(inner) })
	}
	return value == nil || value == "" || value == false || value == 0.0
}

// DropFillers removes the empty values with which some clients fill every optional argument,
// where they can mean nothing else. Offered names what the client was shown, which may be more than the action takes.
func (a *Action) DropFillers(args Args, offered []string) {
	before := len(args)
	maps.DeleteFunc(args, func(name string, value any) bool {
		_, known := a.Args().Field(name)
		return !known && isEmpty(value) && slices.Contains(offered, name)
	})
	a.Args().DropFillers(args)
	for _, rule := range a.Rules {
		if among, ok := rule.(choice); ok && among.most == 1 && slices.ContainsFunc(among.alternatives, args.hasValue) {
			args.dropEmpty(among.alternatives)
		}
	}
	if len(args) < before {
		args.dropEmpty(slices.DeleteFunc(slices.Clone(zeroIsUseless), func(names string) bool {
			_, known := a.Args().Field(strings.Fields(names)[0])
			return !known
		}))
	}
	steps, _ := args["steps"].([]any)
	for _, item := range steps {
		step, _ := item.(map[string]any)
		inner, _ := step["args"].(map[string]any)
		if action, err := Lookup(Args(step).String("action")); err == nil {
			action.DropFillers(inner, nil)
		}
	}
}

// DropFillers removes the empty values that an object's fields cannot tell from none.
func (t *Type) DropFillers(object Args) {
	for _, field := range t.Fields {
		value := object[field.Name]
		inner, isObject := value.(map[string]any)
		// In a map, the names say something even if the values do not.
		speaks := field.KeepsZero || field.Type.Kind == KindMap && len(inner) > 0
		if !field.Required && (value == nil || !speaks && isEmpty(value)) {
			delete(object, field.Name)
		} else if isObject {
			field.Type.DropFillers(inner)
		}
	}
}

// hasValue takes names with spaces between, as a rule's alternative has them.
func (a Args) hasValue(names string) bool {
	return slices.ContainsFunc(strings.Fields(names), func(name string) bool { return !isEmpty(a[name]) })
}

func (a Args) dropEmpty(groups []string) {
	for _, names := range groups {
		if !a.hasValue(names) {
			maps.DeleteFunc(a, func(name string, _ any) bool { return slices.Contains(strings.Fields(names), name) })
		}
	}
}
