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

jobs:
  test:
    name: test ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: linux
            runner: ubuntu-24.04
            stages: lint frontend go cross browser window sturdiness
          - system: darwin
            runner: macos-15
            stages: frontend go browser
          - system: windows
            runner: windows-2025
            stages: frontend go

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

  package:
    name: package ${{ matrix.name }}
    needs: test
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container || '' }}
    timeout-minutes: 60
    env:
      SQL_AGENT_PACKAGE_NEEDS_LLAMA: 1
    strategy:
      fail-fast: false
      matrix:
        include:
          # A package runs only on systems as new as the one that built it, and runners keep no old system for long.
          - name: linux
            system: linux
            runner: ubuntu-24.04
            container: ubuntu:22.04
          - name: darwin
            system: darwin
            runner: macos-15
          - name: darwin-intel
            system: darwin
            runner: macos-15-intel
          - name: windows
            system: windows
            runner: windows-2025

    steps:
      - name: Prepare the container
        if: matrix.container
        run: |
          apt-get update
          DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends ca-certificates curl git
          # The workspace belongs to the runner's user, and Go asks git about it.
          git config --system --add safe.directory "$GITHUB_WORKSPACE"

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

      - name: Install the installer's compiler
        if: matrix.system == 'windows'
        run: |
          choco install --no-progress --yes nsis
          echo 'C:\Program Files (x86)\NSIS' >>"$GITHUB_PATH"

      # Without the secrets, as in a fork, the packages are not signed.
      - name: Set up signing
        if: matrix.system != 'linux' && github.event_name == 'push'
        env:
          CERTIFICATE: ${{ secrets[format('{0}_CERTIFICATE', matrix.system == 'darwin' && 'MACOS' || 'WINDOWS')] }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          NOTARY_KEY: ${{ secrets.MACOS_NOTARY_KEY }}
          NOTARY_KEY_ID: ${{ secrets.MACOS_NOTARY_KEY_ID }}
          NOTARY_ISSUER: ${{ secrets.MACOS_NOTARY_ISSUER }}
          WINDOWS_SIGNING_SERVICE: ${{ vars.WINDOWS_SIGNING_SERVICE }}
          AZURE_TENANT_ID: ${{ secrets.AZURE_TENANT_ID }}
          AZURE_CLIENT_ID: ${{ secrets.AZURE_CLIENT_ID }}
          AZURE_CLIENT_SECRET: ${{ secrets.AZURE_CLIENT_SECRET }}
        run: .github/set-up-signing

      - name: Package
        if: matrix.system != 'windows'
        env:
          SYSTEM: ${{ matrix.system }}
        run: build/package "$SYSTEM"

      - name: Package for Windows
        if: matrix.system == 'windows'
        env:
          WINDOWS_SIGNING_SERVICE: ${{ github.event_name == 'push' && vars.WINDOWS_SIGNING_SERVICE || '' }}
          WINDOWS_SIGNING_KEYSTORE: ${{ vars.WINDOWS_SIGNING_KEYSTORE }}
          WINDOWS_SIGNING_ALIAS: ${{ vars.WINDOWS_SIGNING_ALIAS }}
          WINDOWS_SIGNING_CHAIN: ${{ vars.WINDOWS_SIGNING_CHAIN }}
          WINDOWS_SIGNING_SECRET: >-
            ${{ github.event_name == 'push' && (env.AZURE_SIGNING_TOKEN || secrets.WINDOWS_SIGNING_SECRET) || '' }}
          WINDOWS_SIGNING_KEY_SECRET: ${{ github.event_name == 'push' && secrets.WINDOWS_SIGNING_KEY_SECRET || '' }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
          WINDOWS_TIMESTAMP_URL: ${{ vars.WINDOWS_TIMESTAMP_URL || 'http://timestamp.digicert.com' }}
        run: build/package windows

      - uses: actions/upload-artifact@v4
        with:
          name: sql-query-agent-${{ matrix.name }}
          path: build/dist
          if-no-files-found: error
