"""Rules that run //tools/pack. Each writes a folder, because file names hold the version, which only Go knows."""

load("@io_bazel_rules_go//go:def.bzl", "GoArchive", "go_cross_binary")

# Not cfg = "exec", which would compile the standard library once more. These rules are never cross-built.
_PACK = {"_pack": attr.label(default = "//tools/pack", executable = True, cfg = "target")}

def _file(label):
    return attr.label(default = label, allow_single_file = True)

def _pack(ctx, command, inputs, arguments):
    folder = ctx.actions.declare_directory(ctx.label.name)
    ctx.actions.run(
        executable = ctx.executable._pack,
        arguments = [command, "-out", folder.path] + arguments,
        inputs = inputs,
        outputs = [folder],
        mnemonic = "Pack",
    )
    return [DefaultInfo(files = depset([folder]), runfiles = ctx.runfiles([folder]))]

def _binary_archive_impl(ctx):
    linked = ctx.attr.binary[GoArchive].transitive.to_list()
    files = {
        "binary": ctx.file.binary,
        "extensions": ctx.file._extensions,
        "go": ctx.file._go,
        "license": ctx.file._license,
        "modules": ctx.file._modules,
    }
    arguments = ["-%s=%s" % (flag, file.path) for flag, file in files.items()] + ["-platform", ctx.attr.platform]
    packages = [package.importpath for package in linked if package.label.workspace_name == "go_deps"]
    return _pack(ctx, "binary", files.values() + ctx.files._licenses, arguments + packages)

_binary_archive = rule(
    implementation = _binary_archive_impl,
    attrs = _PACK | {
        "binary": attr.label(providers = [GoArchive], allow_single_file = True, mandatory = True),
        "platform": attr.string(mandatory = True),
        "_extensions": _file("//extensions:built"),
        "_go": _file("@host_go//:program.txt"),
        "_license": _file("//:LICENSE"),
        "_licenses": attr.label(default = "@go_deps//:licenses"),
        "_modules": _file("@go_deps//:modules.txt"),
    },
)

def binary_archive(name):
    """The archive of omw for one platform. It is built only when something asks for it.

    Args:
      name: GOOS-GOARCH.
    """
    os, arch = name.split("-")
    native.config_setting(
        name = "on_" + name,
        constraint_values = ["@io_bazel_rules_go//go/toolchain:" + part for part in [os, arch]],
    )
    go_cross_binary(
        name = "omw_" + name,
        platform = "@io_bazel_rules_go//go/toolchain:%s_%s" % (os, arch),
        target = "//cli/omw",
        tags = ["manual"],
        visibility = ["//e2e/wine:__pkg__"],
    )
    _binary_archive(
        name = name,
        # The host's own platform ships the very binary that the tests ran.
        binary = select({":on_" + name: "//cli/omw", "//conditions:default": ":omw_" + name}),
        platform = name,
        tags = ["manual"],
    )

def _extension_packages_impl(ctx):
    return _pack(ctx, "extensions", [ctx.file._extensions], ["-extensions", ctx.file._extensions.path])

extension_packages = rule(
    doc = "Each extension as a tar.zst and in its store's format.",
    implementation = _extension_packages_impl,
    attrs = _PACK | {"_extensions": _file("//extensions:built")},
)

def _source_archive_impl(ctx):
    sources = ctx.files._sources
    root = ctx.attr._sources.label.workspace_root + "/files"
    arguments = ["-root", root, "-readme", ctx.file.readme.path, "-go", ctx.file._go.path]
    return _pack(ctx, "source", sources + [ctx.file.readme, ctx.file._go], arguments + [file.path for file in sources])

source_archive = rule(
    doc = "What a store's reviewer needs to rebuild the extensions.",
    implementation = _source_archive_impl,
    attrs = _PACK | {
        "readme": attr.label(allow_single_file = True, mandatory = True),
        "_go": _file("@host_go//:program.txt"),
        "_sources": attr.label(default = "@checkout//:extension_sources"),
    },
)

def _npm_command_impl(ctx):
    files = {"binary": ctx.file.script, "license": ctx.file._license, "readme": ctx.file.readme}
    return _pack(ctx, "npm", files.values(), ["-%s=%s" % (flag, file.path) for flag, file in files.items()] + ctx.attr.platforms)

npm_command = rule(
    doc = "The npm package with the omw command. Each platform's archive brings the package with its binary.",
    implementation = _npm_command_impl,
    attrs = _PACK | {
        "platforms": attr.string_list(mandatory = True),
        "readme": attr.label(allow_single_file = True, mandatory = True),
        "script": attr.label(allow_single_file = True, mandatory = True),
        "_license": _file("//:LICENSE"),
    },
)

def _release_folder_impl(ctx):
    sdk = ["-sdk=" + file.path for file in ctx.files.sdk]
    return _pack(ctx, "folder", ctx.files.parts + ctx.files.sdk, sdk + [part.path for part in ctx.files.parts])

release_folder = rule(
    doc = "The files of the parts side by side, with SHA256SUMS.",
    implementation = _release_folder_impl,
    attrs = _PACK | {"parts": attr.label_list(mandatory = True), "sdk": attr.label(allow_single_file = True)},
)
