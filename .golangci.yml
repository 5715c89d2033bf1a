version: "2"

run:
  build-tags:
    - built
    - measure
    - realmodel
    - webkit2_41
    - window

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      # Names explain themselves; a comment is for a contract or a reason.
      - comments
      # Close, Flush, Remove and the Print family.
      - std-error-handling
    paths:
      - frontend/node_modules

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
