name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # The sums depend on the exact version of Go.
    container: golang:1.26.8-bookworm
    env:
      GOFLAGS: -buildvcs=false
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - name: Check that the tag is the version
        run: |
          version=$(go run ./cli/omw version)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "The tag is $GITHUB_REF_NAME, but protocol.Version is $version." >&2
            exit 1
          fi
      - run: make release
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: dist/release
          if-no-files-found: error

  test:
    needs: build
    uses: ./.github/workflows/test.yml

  # It stays a draft until an engineer has added SHA256SUMS.sig. No key is ever given to a workflow.
  draft:
    needs: [build, test]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: release
          path: dist/release
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/release/* release/install.sh
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
