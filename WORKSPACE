workspace(name = "omw")

load("//tools/rules:host.bzl", "host_repositories")

host_repositories()

load("//tools/rules:prerequisites.bzl", "rules_go_prerequisites")

rules_go_prerequisites(bazel_embedded_dir = __embedded_dir__)

load("@host_skylib//:defs.bzl", "prefer_debian_skylib")

prefer_debian_skylib()

load("//tools/rules:go_modules.bzl", "go_repositories")

go_repositories()

load("@host_go//:defs.bzl", GO_VERSION = "VERSION")
load("@io_bazel_rules_go//go:deps.bzl", "go_host_sdk", "go_register_toolchains", "go_rules_dependencies")

go_rules_dependencies()

# Naming the version makes Bazel read the SDK again when Go is upgraded in place.
go_host_sdk(
    name = "go_sdk",
    version = GO_VERSION,
)

go_register_toolchains()

load("//tools/rules:npm.bzl", "npm_packages")

npm_packages(name = "npm")

npm_packages(
    name = "npm_gallery",
    manifest = "//e2e/gallery:package.json",
)

load("//tools/rules:checkout.bzl", "checkout")

checkout(name = "checkout")

load("//tools/rules:sdk_program.bzl", "sdk_program")

sdk_program(
    name = "sdk_program",
    main = "//e2e:testdata/sdk/task.go",
)
