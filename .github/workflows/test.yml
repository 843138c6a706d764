name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      # The suites need Debian's Chromium and Firefox ESR.
      image: golang:1.26.8-bookworm
      # Bazel needs namespaces to give each test a network of its own.
      options: --init --privileged --shm-size=2g
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - run: bash .ci/run

  # The suites need Linux. These build omw without Bazel, and do a task in the runner's own Chrome and Firefox.
  system:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go generate ./...
      - run: go test ./protocol/... ./sdk/...
      - run: go build -o bin/ ./cli/omw
      - run: bin/omw setup
      - run: go run ./tools/demo "$PWD/bin/omw"
      - run: bin/omw browser start firefox --headless
      - run: bin/omw open about:blank --browser firefox
      - run: bin/omw stop
