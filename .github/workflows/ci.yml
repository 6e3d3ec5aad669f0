name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  linux:
    runs-on: ubuntu-24.04
    # Previews need bubblewrap 0.11, which Debian 13 has and the runner does not; it must be able to make namespaces.
    container:
      image: node:${{ matrix.node }}-trixie
      options: --privileged --init
    timeout-minutes: 75
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm start -- --help
      - name: The main job and the shell suite, on Apple's bash 3.2
        run: |
          mkdir "$RUNNER_TEMP/bin" && ln -s /bin/bash "$RUNNER_TEMP/bin"
          # Without CI, the tests that need bubblewrap or another of Linux's programs skip.
          PATH=$RUNNER_TEMP/bin:$PATH env -u CI npm test -- --project host any-system packages/tools-bash/test/shell

  windows:
    runs-on: windows-2025
    timeout-minutes: 45
    defaults:
      run:
        # From PowerShell, as users start it. The runner has Git for Windows.
        shell: pwsh
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm.cmd start -- --help
      - name: The main job, in Git Bash
        run: npm.cmd test -- --project host any-system windows.test packages/lemonade-client
