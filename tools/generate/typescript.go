package main

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/omw-dev/omw/protocol"
)

// tsFile declares each object type once, after its first mention.
type tsFile struct {
	strings.Builder
	mentioned []*protocol.Type
	// forClients keeps the fields that the extension never sees, and leaves optional those that have a default.
	forClients bool
}

func typeScript() string {
	var file tsFile
	file.printf(generatedNotice)
	file.printf("export const PROTOCOL = %d;\nexport const VERSION = %q;\n\n", protocol.Number, protocol.Version)
	file.printf("/** The daemon's port, unless OMW_PORT has moved it. */\nexport const USUAL_PORT = %d;\n\n", netip.MustParseAddrPort(protocol.Address).Port())
	file.printf("export const CREDENTIAL_NAME = %q;\nexport const POSSIBLE_CREDENTIAL_NAME = %q;\n\n", protocol.CredentialName, protocol.PossibleCredentialName)
	file.codes()
	file.messages()
	actions := slices.DeleteFunc(protocol.Actions(), func(a *protocol.Action) bool { return a.InDaemon })
	file.actions(actions)
	file.traits(actions)
	file.types(actions)
	return file.String()
}

func (f *tsFile) codes() {
	f.printf("export type ErrorCode =")
	for _, group := range protocol.Codes {
		for _, code := range group.Codes {
			f.printf("\n  | %q", string(code))
		}
	}
	f.printf(";\n\n")
}

func (f *tsFile) printf(format string, args ...any) { fmt.Fprintf(f, format, args...) }

func (f *tsFile) messages() {
	f.printf("export type DaemonMessage = %s | %s | %s | %s | %s;\n",
		f.name(protocol.TypeOf[protocol.CommandMessage]()),
		f.name(protocol.TypeOf[protocol.ActivityMessage]()),
		f.name(protocol.TypeOf[protocol.CDPMessage]()),
		f.name(protocol.TypeOf[protocol.CancelMessage]()),
		f.name(protocol.TypeOf[protocol.PongMessage]()))
	f.printf("export type ExtensionMessage = %s | %s | %s | %s;\n\n",
		f.name(protocol.TypeOf[protocol.ReplyMessage]()),
		f.name(protocol.TypeOf[protocol.ChunkMessage]()),
		f.name(protocol.TypeOf[protocol.FaultMessage]()),
		f.name(protocol.TypeOf[protocol.PingMessage]()))
	f.mentioned = append(f.mentioned,
		protocol.TypeOf[protocol.Ping](), protocol.TypeOf[protocol.PairRequest](),
		protocol.TypeOf[protocol.PairResponse](), protocol.TypeOf[protocol.ManagedSettings](), protocol.TypeOf[protocol.Activity]())
}

func (f *tsFile) actions(actions []*protocol.Action) {
	f.printf("export interface Actions {\n")
	for _, action := range actions {
		f.printf("  /** %s */\n  %s: { args: %[3]sArgs; result: %[3]sResult };\n", action.Summary, action.Name, pascal(action.Name))
	}
	f.printf("}\n\nexport type ActionName = keyof Actions;\n\n")
}

func (f *tsFile) types(actions []*protocol.Action) {
	for _, action := range actions {
		f.alias(pascal(action.Name)+"Args", action.Args())
		f.alias(pascal(action.Name)+"Result", action.Result())
	}
	for i := 0; i < len(f.mentioned); i++ {
		f.declare(f.mentioned[i])
	}
}

func (f *tsFile) alias(name string, t *protocol.Type) {
	if declared := f.expression(t, nil); declared != name {
		f.printf("export type %s = %s;\n", name, declared)
	}
}

func (f *tsFile) name(t *protocol.Type) string {
	if !slices.Contains(f.mentioned, t) {
		f.mentioned = append(f.mentioned, t)
	}
	if t.Name == "Error" {
		return "WireError"
	}
	return t.Name
}

func (f *tsFile) declare(t *protocol.Type) {
	if !slices.ContainsFunc(t.Fields, f.shows) {
		f.printf("\nexport type %s = Record<string, never>;\n", f.name(t))
		return
	}
	var bases []string
	for _, embedded := range t.Embeds {
		if slices.ContainsFunc(embedded.Fields, f.shows) {
			bases = append(bases, f.name(embedded))
		}
	}
	f.printf("\nexport interface %s ", f.name(t))
	if len(bases) > 0 {
		f.printf("extends %s ", strings.Join(bases, ", "))
	}
	f.printf("{\n")
	for _, field := range t.Fields {
		if !field.Inherited && f.shows(field) {
			f.field(field)
		}
	}
	f.printf("}\n")
}

func (f *tsFile) shows(field protocol.Field) bool { return f.forClients || !field.Daemon }

func (f *tsFile) field(field protocol.Field) {
	doc := field.Doc
	if field.Default != "" {
		doc += " Default: " + field.Default + "."
	}
	if field.Path && f.forClients {
		doc += " The SDK resolves a relative path against the working directory."
	}
	if doc != "" {
		f.printf("  /** %s */\n", doc)
	}
	optional, nullable := "?", ""
	if field.Required || field.Default != "" && !f.forClients {
		optional = ""
	}
	if field.Nullable {
		nullable = " | null"
	}
	f.printf("  %s%s: %s%s;\n", field.Name, optional, cmp.Or(field.TypeScript, f.expression(field.Type, field.Enum)), nullable)
}

func (f *tsFile) expression(t *protocol.Type, enum []string) string {
	switch t.Kind {
	case protocol.KindString:
		var literals []string
		for _, value := range enum {
			literals = append(literals, strconv.Quote(value))
		}
		return cmp.Or(strings.Join(literals, " | "), "string")
	case protocol.KindInteger, protocol.KindNumber:
		return "number"
	case protocol.KindBoolean:
		return "boolean"
	case protocol.KindStringOrList:
		return "string | string[]"
	case protocol.KindList:
		if len(enum) > 1 {
			return "(" + f.expression(t.Elem, enum) + ")[]"
		}
		return f.expression(t.Elem, enum) + "[]"
	case protocol.KindMap:
		return "Record<string, " + f.expression(t.Elem, enum) + ">"
	case protocol.KindObject:
		return f.name(t)
	}
	return "unknown"
}

func pascal(name string) string {
	var words []string
	for word := range strings.SplitSeq(name, "_") {
		words = append(words, strings.ToUpper(word[:1])+word[1:])
	}
	return strings.Join(words, "")
}
