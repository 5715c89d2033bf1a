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
    - depguard
    - errorlint
    - gocritic
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    # The floors of backend/internal, from the top down. Code may import its own floor and those
    # below it. Tests may import any floor, and only tests may import testing/.
    depguard:
      rules:
        front:
          files: ['**/backend/internal/front/**', '!$test']
          deny:
            - pkg: sqlqueryagent/backend/internal/testing
        app:
          files: ['**/backend/internal/app/**', '!$test']
          deny:
            - pkg: sqlqueryagent/backend/internal/front
            - pkg: sqlqueryagent/backend/internal/testing
        answer:
          files: ['**/backend/internal/answer/**', '!$test']
          deny:
            - pkg: sqlqueryagent/backend/internal/front
            - pkg: sqlqueryagent/backend/internal/app
            - pkg: sqlqueryagent/backend/internal/testing
        llm:
          files: ['**/backend/internal/llm/**', '!$test']
          deny:
            - pkg: sqlqueryagent/backend/internal/front
            - pkg: sqlqueryagent/backend/internal/app
            - pkg: sqlqueryagent/backend/internal/answer
            - pkg: sqlqueryagent/backend/internal/testing
        sql:
          files: ['**/backend/internal/sql/**', '!$test']
          deny:
            - pkg: sqlqueryagent/backend/internal/front
            - pkg: sqlqueryagent/backend/internal/app
            - pkg: sqlqueryagent/backend/internal/answer
            - pkg: sqlqueryagent/backend/internal/llm
            - pkg: sqlqueryagent/backend/internal/testing
        catalog:
          files: ['**/backend/internal/catalog/**', '!$test']
          deny:
            - pkg: sqlqueryagent/backend/internal/front
            - pkg: sqlqueryagent/backend/internal/app
            - pkg: sqlqueryagent/backend/internal/answer
            - pkg: sqlqueryagent/backend/internal/llm
            - pkg: sqlqueryagent/backend/internal/sql
            - pkg: sqlqueryagent/backend/internal/testing
        result:
          files: ['**/backend/internal/result/**', '!$test']
          deny:
            - pkg: sqlqueryagent/backend/internal/front
            - pkg: sqlqueryagent/backend/internal/app
            - pkg: sqlqueryagent/backend/internal/answer
            - pkg: sqlqueryagent/backend/internal/llm
            - pkg: sqlqueryagent/backend/internal/sql
            - pkg: sqlqueryagent/backend/internal/catalog
            - pkg: sqlqueryagent/backend/internal/testing
        source:
          files: ['**/backend/internal/source/**', '!$test']
          deny:
            - pkg: sqlqueryagent/backend/internal/front
            - pkg: sqlqueryagent/backend/internal/app
            - pkg: sqlqueryagent/backend/internal/answer
            - pkg: sqlqueryagent/backend/internal/llm
            - pkg: sqlqueryagent/backend/internal/sql
            - pkg: sqlqueryagent/backend/internal/catalog
            - pkg: sqlqueryagent/backend/internal/result
            - pkg: sqlqueryagent/backend/internal/testing
        base:
          files: ['**/backend/internal/base/**', '!$test']
          deny:
            - pkg: sqlqueryagent/backend/internal/front
            - pkg: sqlqueryagent/backend/internal/app
            - pkg: sqlqueryagent/backend/internal/answer
            - pkg: sqlqueryagent/backend/internal/llm
            - pkg: sqlqueryagent/backend/internal/sql
            - pkg: sqlqueryagent/backend/internal/catalog
            - pkg: sqlqueryagent/backend/internal/result
            - pkg: sqlqueryagent/backend/internal/source
            - pkg: sqlqueryagent/backend/internal/testing
    lll:
      line-length: 120
      tab-width: 4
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
