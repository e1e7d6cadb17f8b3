version: "2"
linters:
  default: standard
  enable: [errorlint, revive, misspell, unconvert, modernize, thelper, nolintlint]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    # Errors from Close and from printing may go unchecked.
    presets: [std-error-handling]
    rules:
      # An exercise's README says what its package is.
      - path: exercises/
        linters: [revive]
        text: package-comments
      # A stage's facts are subtests, which thelper takes for helpers.
      - path: docs/stages/
        linters: [thelper]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
