# Publishes the book, with its playground. It has not yet been run on GitHub.
# First choose "GitHub Actions" as the source, in the repository's settings for Pages.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache-dependency-path: "**/go.sum"
      - run: make book
      - uses: actions/upload-pages-artifact@v4
        with:
          path: docs/_site
      - id: deploy
        uses: actions/deploy-pages@v4
