"""The whole checkout as declared inputs, for checks that must also see files which no BUILD file lists yet."""

# Starlark has no unbounded loop.
_MAX_DEPTH = 32

def source_files(ctx):
    """Lists the checkout's files, and has Bazel fetch again when one is added or removed.

    Args:
      ctx: a repository rule's context.

    Returns:
      Paths by their names relative to the checkout.
    """
    ignored = ctx.read(Label("//:.bazelignore")).splitlines()
    files = {}
    folders = [("", ctx.workspace_root)]
    for _ in range(_MAX_DEPTH):
        below = []
        for prefix, folder in folders:
            for path in folder.readdir(watch = "yes"):
                name = prefix + path.basename
                if name in ignored or name.startswith("bazel-") or path.basename.startswith("."):
                    continue
                if path.is_dir:
                    below.append((name + "/", path))
                else:
                    files[name] = path
        folders = below
    return files

_BUILD = """
package(default_visibility = ["//visibility:public"])

filegroup(name = "go", srcs = glob(["files/**"], exclude = ["files/*.md", "files/docs/**", "files/extensions/**/*.ts"]))

filegroup(
    name = "go_product",
    srcs = glob(
        ["files/" + name for name in [
            "go.mod", "go.sum", "cli/**", "daemon/**", "protocol/**", "sdk/*.go", "extensions/*.go", "extensions/built/placeholder.txt",
        ]],
        exclude = ["**/*.hidden"],
    ),
)

filegroup(
    name = "extension_sources",
    srcs = glob(
        ["files/" + name for name in [
            "LICENSE", "go.mod", "go.sum", "package.json", "package-lock.json", "tsconfig.json",
            "extensions/**", "protocol/*.go", "tools/bundle/*.go", "tools/notices/*.go",
        ]],
        exclude = ["**/*.hidden", "**/*.test.ts", "**/*_test.go", "files/extensions/*.go", "files/extensions/built/**"],
    ),
)

filegroup(name = "starlark", srcs = glob(["files/**/*.bzl", "files/**/*.hidden"]))

filegroup(
    name = "web",
    srcs = glob(["files/**/*." + kind for kind in ["css", "html", "js", "json", "jsonc", "jsx", "mjs", "svg", "ts", "tsx"]], allow_empty = True),
)
"""

def _checkout_impl(ctx):
    for name, path in source_files(ctx).items():
        # Under their own names these would split this repository into packages.
        suffix = ".hidden" if path.basename in ["BUILD", "BUILD.bazel", "WORKSPACE"] else ""
        ctx.symlink(path, "files/" + name + suffix)
    ctx.file("BUILD.bazel", _BUILD)

# Local, because the links lead into one clone and clones share an output base.
checkout = repository_rule(implementation = _checkout_impl, local = True)
