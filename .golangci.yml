version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usetesting
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Released names that are only plumbing are deprecated for users, and the simulator still calls them.
      - linters: [staticcheck]
        text: "SA1019: .*it is for the "
formatters:
  enable:
    - gofmt
