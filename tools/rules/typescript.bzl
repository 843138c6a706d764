"""Rules that bundle the TypeScript in the calling package."""

load(":script.bzl", "script_test")

def _to_host_impl(settings, _attr):
    return {"//command_line_option:platforms": [settings["//command_line_option:host_platform"]]}

# Unlike cfg = "exec", this changes nothing in a native build, which saves compiling the standard library twice.
_to_host = transition(
    implementation = _to_host_impl,
    inputs = ["//command_line_option:host_platform"],
    outputs = ["//command_line_option:platforms"],
)

_ATTRS = {
    "srcs": attr.label_list(allow_files = True),
    "_bundler": attr.label(default = "//tools/bundle", executable = True, cfg = _to_host),
    "_config": attr.label_list(default = ["//:LICENSE", "//:package.json", "//:tsconfig.json"], allow_files = True),
    "_node": attr.label(default = "@host_node//:program.txt", allow_single_file = True),
    "_npm_record": attr.label(default = "@npm//:node_modules/.package-lock.json", allow_single_file = True),
    "_npm_runtime": attr.label(default = "@npm//:runtime"),
}

def _bundle(ctx, output, arguments):
    ctx.actions.run(
        executable = ctx.executable._bundler,
        arguments = ["-src", ctx.label.package, "-node-modules", ctx.file._npm_record.dirname, "-node", ctx.file._node.path, "-out", output.path] + arguments,
        inputs = ctx.files.srcs + ctx.files._config + ctx.files._node + ctx.files._npm_runtime,
        outputs = [output],
        mnemonic = "Bundle",
    )
    return [DefaultInfo(files = depset([output]), runfiles = ctx.runfiles([output]))]

def _extensions_impl(ctx):
    return _bundle(ctx, ctx.actions.declare_directory(ctx.label.name), [])

extensions = rule(
    doc = "A folder with the unpacked extensions in chrome/ and firefox/.",
    implementation = _extensions_impl,
    attrs = _ATTRS,
)

def _npm_package_impl(ctx):
    tarball = ctx.actions.declare_file(ctx.attr.out)
    ctx.actions.run(
        executable = ctx.executable._packer,
        arguments = ["-src", ctx.label.package, "-license", ctx.file._license.path, "-out", tarball.path],
        inputs = ctx.files.srcs + [ctx.file._license],
        outputs = [tarball],
        mnemonic = "NpmPack",
    )
    return [DefaultInfo(files = depset([tarball]), runfiles = ctx.runfiles([tarball]))]

npm_package = rule(
    doc = "The tarball that //tools/npmpack makes of the calling package.",
    implementation = _npm_package_impl,
    attrs = {
        "out": attr.string(mandatory = True),
        "srcs": attr.label_list(allow_files = True),
        "_license": attr.label(default = "//:LICENSE", allow_single_file = True),
        "_packer": attr.label(default = "//tools/npmpack", executable = True, cfg = _to_host),
    },
)

def _test_bundle_impl(ctx):
    return _bundle(ctx, ctx.actions.declare_file(ctx.label.name + ".mjs"), ["-test", ctx.attr.entry])

_test_bundle = rule(implementation = _test_bundle_impl, attrs = _ATTRS | {"entry": attr.string(mandatory = True)})

def typescript_tests(name, tests, srcs):
    """Makes a test target of each node:test file: shared/keys.test.ts becomes shared/keys_test.

    Args:
      name: a suite of them all.
      tests: the test files.
      srcs: what they may import.
    """
    targets = [test.removesuffix(".test.ts") + "_test" for test in tests]
    for test, target in zip(tests, targets):
        bundle = target + "_bundle"
        _test_bundle(name = bundle, entry = test, srcs = srcs + [test], testonly = True)
        script_test(
            name = target,
            size = "small",
            src = "//tools/rules:node_test.sh",
            args = ["$(rootpath @host_node//:program.txt)", "$(rootpath :%s)" % bundle],
            data = [bundle, "@host_node//:program.txt"],
        )
    native.test_suite(name = name, tests = targets)
