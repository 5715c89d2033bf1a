name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  LLAMA_CPP_RELEASE: b9222

jobs:
  build:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          # This is the oldest Ubuntu on offer, so that the package runs on the most systems.
          - system: linux
            runner: ubuntu-22.04
            stages: lint frontend go cross browser window sturdiness
            llama: ubuntu-x64.tar.gz
          - system: darwin
            runner: macos-15
            stages: frontend go browser
            llama: macos-arm64.tar.gz
          - system: windows
            runner: windows-2025
            stages: frontend go
            llama: win-cpu-x64.zip

    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
          cache-dependency-path: frontend/package-lock.json

      - name: Install the database servers
        if: matrix.system == 'darwin'
        run: |
          brew install postgresql@17 mariadb
          echo "$(brew --prefix postgresql@17)/bin" >>"$GITHUB_PATH"

      - name: Install the installer and signing tools
        if: matrix.system == 'windows'
        run: |
          choco install --no-progress --yes nsis
          /c/msys64/usr/bin/pacman --sync --refresh --noconfirm mingw-w64-ucrt-x86_64-osslsigncode
          mkdir "$RUNNER_TEMP/tools"
          cp /c/msys64/ucrt64/bin/{osslsigncode.exe,*.dll} "$RUNNER_TEMP/tools/"
          printf '%s\n' 'C:\Program Files (x86)\NSIS' "$RUNNER_TEMP\\tools" >>"$GITHUB_PATH"

      # The gold and seeded tests need public data, which is kept outside the repository. build/fetch-data
      # says how to publish it. Only a fork may go without it, and those tests are then skipped.
      - name: Fetch the public test data
        env:
          DATA_URL: ${{ vars.TEST_DATA_URL }}
          DATA_SHA256: ${{ vars.TEST_DATA_SHA256 }}
          IS_FORK: ${{ github.event.repository.fork || github.event.pull_request.head.repo.fork }}
        run: |
          if [[ -n $DATA_URL && -n $DATA_SHA256 ]]; then
            build/fetch-data "$DATA_URL" "$DATA_SHA256"
            echo SQL_AGENT_TEST_NEEDS_DATA=1 >>"$GITHUB_ENV"
          elif [[ $IS_FORK == true ]]; then
            echo "::warning::The gold and seeded tests are skipped, because this fork names no test data."
          else
            echo "::error::Set the repository variables TEST_DATA_URL and TEST_DATA_SHA256, as build/fetch-data says."
            exit 1
          fi

      - name: Test
        env:
          STAGES: ${{ matrix.stages }}
        run: xargs build/test <<<"$STAGES"

      - name: Fetch llama.cpp
        env:
          GH_TOKEN: ${{ github.token }}
          ARCHIVE: llama-${{ env.LLAMA_CPP_RELEASE }}-bin-${{ matrix.llama }}
        run: |
          mkdir -p build/bin/llama.cpp && cd build/bin/llama.cpp
          gh release download "$LLAMA_CPP_RELEASE" --repo ggml-org/llama.cpp --pattern "$ARCHIVE"
          if [[ $ARCHIVE == *.zip ]]; then 7z x "$ARCHIVE"; else tar -xzf "$ARCHIVE" --strip-components=1; fi
          gh api "repos/ggml-org/llama.cpp/contents/LICENSE?ref=$LLAMA_CPP_RELEASE" \
            -H 'Accept: application/vnd.github.raw' >LICENSE
          echo "LLAMA_CPP_DIR=$PWD" >>"$GITHUB_ENV"

      # Without the secrets, as in a fork, the packages are not signed.
      - name: Set up signing
        if: matrix.system != 'linux' && github.event_name == 'push'
        env:
          CERTIFICATE: ${{ secrets[format('{0}_CERTIFICATE', matrix.system == 'darwin' && 'MACOS' || 'WINDOWS')] }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          NOTARY_KEY: ${{ secrets.MACOS_NOTARY_KEY }}
          NOTARY_KEY_ID: ${{ secrets.MACOS_NOTARY_KEY_ID }}
          NOTARY_ISSUER: ${{ secrets.MACOS_NOTARY_ISSUER }}
        run: .github/set-up-signing

      - name: Package
        env:
          SYSTEM: ${{ matrix.system }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ matrix.system == 'windows' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}
          WINDOWS_TIMESTAMP_URL: http://timestamp.digicert.com
        run: build/package "$SYSTEM"

      - uses: actions/upload-artifact@v4
        with:
          name: sql-query-agent-${{ matrix.system }}
          path: build/dist
          if-no-files-found: error
