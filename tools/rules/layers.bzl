"""The directions in which Go imports may run. Gazelle writes this go_library, so a new package is covered too."""

load("@io_bazel_rules_go//go:def.bzl", plain_go_library = "go_library")

# The top-level folders that may import each one, besides itself.
_IMPORTERS = {
    "cli": ["e2e"],
    "daemon": ["cli", "e2e"],
    "e2e": [],
    "extensions": ["cli", "daemon", "e2e"],
    "protocol": ["cli", "daemon", "e2e", "sdk", "tools"],
    "release": [],
    "sdk": ["cli", "e2e", "tools"],
    "tools": [],
}

def go_library(name, visibility = ["//visibility:public"], **kwargs):
    """A go_library for which "public" means the folders that may import its own.

    Args:
      name: as for go_library.
      visibility: anything but public is kept.
      **kwargs: passed to go_library.
    """
    layer = native.package_name().partition("/")[0]
    if layer not in _IMPORTERS:
        fail("say in tools/rules/layers.bzl which folders may import %s/" % layer)
    if visibility == ["//visibility:public"]:
        visibility = ["//%s:__subpackages__" % folder for folder in [layer] + _IMPORTERS[layer]]

        # The daemon is tested from outside, through the client.
        visibility += ["//daemon:__pkg__"] if layer == "sdk" else []
    plain_go_library(name = name, visibility = visibility, **kwargs)
