name: Test

on:
  push:
  pull_request:
  schedule:
    - cron: "23 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    name: npm run ${{ matrix.script }}
    runs-on: ubuntu-latest
    timeout-minutes: ${{ matrix.script == 'test' && 25 || 90 }}
    strategy:
      fail-fast: false
      matrix:
        # The slow suites run each night, and when the workflow is started by hand.
        script: >-
          ${{ fromJSON((github.event_name == 'push' || github.event_name == 'pull_request')
          && '["test"]' || '["test:full", "test:apps", "test:package", "fuzz"]') }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          # The oldest that Sluice supports.
          node-version: 20
          cache: npm
      - run: npm ci --no-audit --no-fund

      # Ubuntu's AppArmor withholds them from bubblewrap and from the browsers' own sandboxes.
      - name: Allow user namespaces
        if: matrix.script != 'fuzz'
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install bubblewrap
        if: matrix.script != 'fuzz'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends bubblewrap
      # Ubuntu's browser packages are snaps, which cannot see a profile in /tmp, and the runner's Firefox is not the
      # ESR that the restart tests need. Sluice looks in this folder before it looks on the PATH.
      - name: Download the browsers
        if: matrix.script != 'fuzz'
        run: |
          for browser in chrome@stable firefox@esr; do
            node_modules/.bin/browsers install "$browser" --path "${XDG_CACHE_HOME:-$HOME/.cache}/sluice/browsers"
          done

      - name: Put the runner's conda on the PATH
        if: matrix.script == 'test:apps'
        run: echo "$CONDA/condabin" >> "$GITHUB_PATH"
      - name: Keep the real apps between nights
        if: matrix.script == 'test:apps'
        uses: actions/cache@v4
        with:
          path: .cache/apps
          key: apps-${{ runner.os }}-${{ hashFiles('test/apps/support/install.ts', 'test/apps/support/cli-agents.ts') }}

      - run: npm run "$SCRIPT"
        env:
          SCRIPT: ${{ matrix.script }}

  workflow:
    name: actionlint
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install actionlint from conda-forge
        run: |
          "$CONDA/bin/conda" create --yes --quiet --prefix "$RUNNER_TEMP/lint" \
            --override-channels --channel conda-forge actionlint shellcheck
          echo "$RUNNER_TEMP/lint/bin" >> "$GITHUB_PATH"
      - run: actionlint
