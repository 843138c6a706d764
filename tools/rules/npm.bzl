"""The packages of package-lock.json, installed outside the checkout."""

load(":run.bzl", "run")

_BUILD = """
package(default_visibility = ["//visibility:public"])

# npm's record of the installation. Rules find the folder by it.
exports_files(["node_modules/.package-lock.json"])

filegroup(name = "all", srcs = glob(["node_modules/**"], exclude = ["**/* *", "**/* */**"]))

# What shipped code may import: "dependencies", not "devDependencies".
filegroup(name = "runtime", srcs = glob(%r, allow_empty = True))
"""

def _npm_packages_impl(ctx):
    for name in ["package.json", "package-lock.json"]:
        ctx.file(name, ctx.read(ctx.attr.manifest.same_package_label(name)))
    run(ctx, ["npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"])
    packages = json.decode(ctx.read("package-lock.json"))["packages"]
    ctx.file("BUILD.bazel", _BUILD % [path + "/**" for path, entry in packages.items() if path and not entry.get("dev")])

npm_packages = repository_rule(
    implementation = _npm_packages_impl,
    attrs = {"manifest": attr.label(default = "//:package.json", doc = "It has its package-lock.json beside it.")},
)
