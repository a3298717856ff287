name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      # These machines lack the public data, and some lack a database server.
      ROWLINE_TEST_SKIPS: allowed
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os == 'Linux'
      - run: npm start
      - run: npm test
      - run: npm run test:long

  package:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm run package
      - run: npm run lint
      - run: npm run typecheck
      - uses: actions/upload-artifact@v4
        with:
          name: extension
          path: '*.vsix'
