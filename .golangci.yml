version: "2"
run:
  build-tags: [e2e]
  allow-parallel-runners: true
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, lll, misspell, modernize, nolintlint, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        text: "stringsbuilder:" # a few short strings read better joined with +=
  settings:
    lll:
      line-length: 124
      tab-width: 2
    depguard:
      rules:
        protocol-imports-nothing-of-ours:
          files: ["**/internal/protocol/**", "!$test"]
          deny:
            - pkg: jevpermit
              desc: any client must be able to use the protocol alone
        dashboard-never-imports-the-engine:
          files: ["**/internal/ui/**", "!$test"]
          deny:
            - pkg: jevpermit/internal/gate
              desc: the dashboard reads the log and calls the socket
            - pkg: jevpermit/internal/tune$
              desc: it imports the engine; use ui.Options.Survey
            - pkg: jevpermit/internal/tune/eval
              desc: it imports the engine
            - pkg: jevpermit/internal/report
              desc: it imports the engine through tune
            - pkg: jevpermit/internal/undo
              desc: the engine owns the undo store
            - pkg: jevpermit/internal/sandbox
              desc: use ui.Options.Contain
        local-layers-are-pure:
          files:
            - "**/internal/gate/shell/**"
            - "**/internal/gate/policy/**"
            - "**/internal/gate/redact/**"
            - "**/internal/gate/battery/**"
            - "!$test"
          deny:
            - pkg: os
              desc: the disk is seen through policy.Disk
            - pkg: time$
              desc: no clock
            - pkg: net$
              desc: no network
            - pkg: net/http
              desc: no network
            - pkg: jevpermit/internal/gate/jev
              desc: a call flows one way
            - pkg: jevpermit/internal/store
              desc: a call flows one way
        lab-is-for-tests:
          files: ["$all", "!$test", "!**/e2e/**"]
          deny:
            - pkg: jevpermit/internal/lab
              desc: only tests may use it
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [jevpermit]
