name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: grep -x "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: scripts/test
      - run: .ci/check-installs

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: foreword-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      # On Linux it builds against an old C library, so the archive takes the wheel's binary.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --profile dist --out wheels
      - name: Try the binary and pack it
        run: |
          mkdir -p dist "$NAME/completions"
          cp wheels/*.whl dist
          unzip -j wheels/*.whl '*/scripts/foreword*' -d "$NAME"
          chmod +x "$NAME"/foreword*
          "$NAME/foreword" index
          "$NAME/foreword" map crates/foreword/src/main.rs
          "$NAME/foreword" man --out "$NAME/man1"
          for shell in bash zsh fish powershell; do
            "$NAME/foreword" completions "$shell" >"$NAME/completions/foreword.$shell"
          done
          cp LICENSE README.md "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$NAME.zip" "$NAME"
          else
            tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: [check, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum foreword* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes foreword* SHA256SUMS
