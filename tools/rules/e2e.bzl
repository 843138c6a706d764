"""Runs one Go test binary against each browser."""

load("@io_bazel_rules_go//go:def.bzl", "go_test")
load(":script.bzl", "script_test")

_SUITES = {
    "chrome": {"OMW_E2E_BROWSER": "chrome"},
    "chrome_headed": {"OMW_E2E_BROWSER": "chrome", "OMW_E2E_HEADED": "1", "OMW_E2E_ONLY": "e2e/testdata/headed.txt"},
    "firefox": {"OMW_E2E_BROWSER": "firefox"},
    "firefox_headed": {"OMW_E2E_BROWSER": "firefox", "OMW_E2E_HEADED": "1", "OMW_E2E_ONLY": "e2e/testdata/headed_firefox.txt"},
}

def e2e_test(name, data = [], **kwargs):
    """Declares the tests :chrome and :firefox, and each with _headed. Gazelle writes this in place of go_test.

    Args:
      name: the test binary, which does not run by itself.
      data: files that the tests read.
      **kwargs: passed to go_test.
    """
    go_test(name = name, data = data, tags = ["manual"], **kwargs)
    for suite, env in _SUITES.items():
        arguments = [
            ":" + name,
            "//cli/omw",
            "@npm//:node_modules/.package-lock.json",
            "@host_%s//:program.txt" % env["OMW_E2E_BROWSER"],
            "@host_node//:program.txt",
            "//sdk/js:package",
            "@sdk_program",
        ]
        script_test(
            name = suite,
            size = "medium",
            timeout = "long",
            src = "//tools/rules:e2e_test.sh",
            args = ["$(rootpath %s)" % label for label in arguments],
            data = arguments + ["@host_python_docs", "@npm//:all"],
            env = env,
            # A browser keeps two cores busy.
            tags = ["cpu:2", "e2e"],
            target_compatible_with = ["@platforms//os:linux"] if "OMW_E2E_HEADED" in env else [],
        )
