# From a tag such as v1.2.3, builds and tests the archives and wheels, and attaches them to a draft release.
# Started by hand, it builds and tests them, and releases nothing.
name: Release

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
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: |
          version=$(cargo metadata --no-deps --format-version 1 | jq -r '.packages[] | select(.name == "sudoku-trawl").version')
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but Cargo.toml has $version"
            exit 1
          fi

  build:
    name: ${{ matrix.target }}
    needs: version
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program needs the glibc that it was built with, and this container's is 2.28.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04, container: "almalinux:8" }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm, container: "almalinux:8" }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 120
    env:
      TARGET: ${{ matrix.target }}
      PYTHONUTF8: "1"
    steps:
      # Before the checkout, which without git would leave no list of the tracked files.
      - name: Equip the container
        if: matrix.container
        run: |
          dnf install -y diffutils findutils gcc git-core make python3.12
          git config --system --add safe.directory "$GITHUB_WORKSPACE"
          python3.12 -m venv /opt/python
          echo /opt/python/bin >>"$GITHUB_PATH"
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        if: ${{ !matrix.container }}
        with:
          python-version: "3.12"
      - uses: dtolnay/rust-toolchain@1.95.0
      - name: Install the tools
        run: |
          cargo install --locked --features cli cargo-about@0.9.3
          python -m pip install --constraint scripts/requirements-dev.txt 'maturin>=1.17,<2' \
            ipykernel ipywidgets nbclient pandas pyarrow pytest

      - run: cargo test --release --locked
      - name: Make the archive, and try it unpacked
        run: scripts/release --target "$TARGET"
      - name: Make the wheel
        working-directory: python
        run: |
          python ../scripts/release_notices.py --wheel --target "$TARGET" --output THIRD-PARTY-NOTICES.txt
          maturin build --release --out ../dist
          python -m zipfile --list ../dist/*.whl | grep THIRD-PARTY-NOTICES.txt
      - name: Test the installed wheel against the archive's command
        run: |
          python -m pip install dist/*.whl
          case $TARGET in
          *windows*) python -m zipfile --extract dist/*.zip unpacked && program=trawl.exe ;;
          *) python -m tarfile --extract dist/*.tar.gz unpacked && program=trawl ;;
          esac
          TRAWL=$(echo unpacked/*/"$program") python -m pytest python/tests

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  release:
    needs: build
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: >-
          gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag
          --title "trawl ${GITHUB_REF_NAME#v}" --notes "CHANGELOG.md, in each archive, says what is new."
