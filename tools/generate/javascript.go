package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/omw-dev/omw/protocol"
)

// javaScriptTypes holds no values, so that it can be shipped as a declaration file.
func javaScriptTypes() string {
	file := tsFile{forClients: true}
	file.printf(generatedNotice)
	file.printf("import type { CallOptions } from \"./index.js\";\n\n")
	file.codes()
	file.actions(protocol.Actions())
	file.printf("export interface Methods {\n")
	for _, action := range protocol.Actions() {
		file.overloads(action)
	}
	file.printf("}\n\n")
	file.types(protocol.Actions())
	return file.String()
}

// overloads declares a method with an arguments object, and with each number of positional arguments.
func (f *tsFile) overloads(action *protocol.Action) {
	args := pascal(action.Name) + "Args"
	declare := func(parameters string) {
		f.printf("  /** %s */\n  %s(%s): Promise<%sResult>;\n", methodDoc(action), camel(action.Name), parameters, pascal(action.Name))
	}
	if len(action.Args().Fields) == 0 {
		declare("options?: CallOptions")
		return
	}
	required := 0
	for _, field := range action.Args().Fields {
		if field.Required {
			required++
		}
	}
	optionalMark := func() string {
		if required > 0 {
			return ""
		}
		return "?"
	}
	declare(fmt.Sprintf("args%s: %s & CallOptions, options?: CallOptions", optionalMark(), args))
	var parameters, given []string
	positional := action.Args().Positional()
	for i, field := range positional {
		if field.Required {
			required--
		}
		parameters = append(parameters, field.Name+": "+f.expression(field.Type, field.Enum))
		given = append(given, strconv.Quote(field.Name))
		if i+1 < len(positional) && mayBeObject(positional[i+1]) {
			// An object in the next place is that argument, not options.
			if required == 0 {
				declare(strings.Join(parameters, ", "))
			}
			continue
		}
		declare(fmt.Sprintf("%s, options%s: Omit<%s, %s> & CallOptions",
			strings.Join(parameters, ", "), optionalMark(), args, strings.Join(given, " | ")))
	}
}

func javaScriptCatalog() string {
	var file tsFile
	file.printf(generatedNotice)
	file.printf("export const MAX_UPLOAD_BYTES = %d;\n", protocol.MaxUploadBytes)
	file.printf("export const NAME = %q;\nexport const ADDRESS = %q;\n", protocol.Name, protocol.Address)
	file.printf("export const MAX_REQUEST_BYTES = %d;\nexport const MAX_TIMEOUT_MS = %d;\n", protocol.MaxRequestBytes, protocol.MaxTimeout.Milliseconds())
	file.printf(`
export interface Signature {
  method: string;
  /** The arguments that may be given without a name, in order. */
  positional?: string[];
  /** Those among them that may be objects. */
  objects?: string[];
  /** The arguments that name local files. */
  paths?: string[];
}

export const catalog = new Map<string, Signature>([
`)
	for _, action := range protocol.Actions() {
		args := action.Args()
		file.printf("  [%q, { method: %q%s%s%s }],\n", action.Name, camel(action.Name),
			nameList("positional", args.Positional(), func(protocol.Field) bool { return true }),
			nameList("objects", args.Positional(), mayBeObject),
			nameList("paths", args.Fields, func(field protocol.Field) bool { return field.Path }))
	}
	file.printf("]);\n")
	return file.String()
}

func mayBeObject(field protocol.Field) bool {
	kind := field.Type.Kind
	return kind == protocol.KindAny || kind == protocol.KindMap || kind == protocol.KindObject
}

// nameList is a property that lists the wanted fields, or "" if there are none.
func nameList(property string, fields []protocol.Field, wanted func(protocol.Field) bool) string {
	var names []string
	for _, field := range fields {
		if wanted(field) {
			names = append(names, strconv.Quote(field.Name))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf(", %s: [%s]", property, strings.Join(names, ", "))
}

func camel(name string) string { return name[:1] + pascal(name)[1:] }
