# A tag such as v0.1.0 builds the binaries and puts them in a draft release.
name: release
on:
  push:
    tags: ["v*"]
permissions: { contents: read }

jobs:
  build:
    strategy:
      matrix:
        # The containers have an older C library than the runners, so that the binaries run on more systems.
        include:
          - { os: ubuntu-24.04, container: "buildpack-deps:22.04", target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, container: "buildpack-deps:22.04", target: aarch64-unknown-linux-gnu }
          - { os: macos-26-intel, target: x86_64-apple-darwin }
          - { os: macos-26, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      NAME: proofmark-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - name: Install rustup in the container
        if: matrix.container
        run: |
          curl --proto '=https' --tlsv1.2 -fsS https://sh.rustup.rs -o "$RUNNER_TEMP/rustup.sh"
          sh "$RUNNER_TEMP/rustup.sh" -y --default-toolchain none --no-modify-path
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - run: rustup toolchain install 1.95 --profile minimal && cargo +1.95 build --release --locked
      - name: Check the version, and that the binary scores
        run: |
          test "$(target/release/proofmark --version)" = "proofmark ${GITHUB_REF_NAME#v}"
          target/release/proofmark run oracle --run-dir "$RUNNER_TEMP/run"
          target/release/proofmark gate "$RUNNER_TEMP/run" --min-score 100
      - name: Pack it with its completions
        run: |
          mkdir -p "$NAME/completions"
          cp target/release/proofmark README.md LICENSE "$NAME"
          for shell in bash zsh fish; do
            target/release/proofmark completions "$shell" >"$NAME/completions/proofmark.$shell"
          done
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: ${{ env.NAME }}.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions: { contents: write }
    steps:
      - uses: actions/download-artifact@v7
        with: { merge-multiple: true }
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum ./*.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" ./*.tar.gz SHA256SUMS --repo "$GITHUB_REPOSITORY" --draft --generate-notes
