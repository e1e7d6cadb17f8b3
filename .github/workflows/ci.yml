# Checked with actionlint. It has not yet been run on GitHub.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # Debian, because Ubuntu's Chromium is a snap and cannot read the tests' files.
    container:
      image: golang:1.26-bookworm
      options: --init --cap-add=SYS_PTRACE --shm-size=1g --ulimit nofile=65536
    env:
      GOFLAGS: -buildvcs=false # git distrusts a checkout that another user owns
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache-dependency-path: "**/go.sum"
      - run: brew install redis
      - run: make doctor
      # Without CI set, tests skip what a learner's Mac would lack too.
      - run: env -u CI make test
      - run: make book
