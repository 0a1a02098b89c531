# Build tools and their like, where they only report: versions, help and lists.
shapes:
  gosetting:
    is: '^(GO(ROOT|BIN|OS|ARCH|VERSION|MOD|WORK|CACHE|FLAGS|TOOLCHAIN|PRIVATE|PATH|MODCACHE|HOSTOS|HOSTARCH|EXE)|CGO_ENABLED)$'
  dirtemplate:
    is: '^\{\{ ?\.Dir ?\}\}$'
  module:
    is: '^\w+\.[\w./-]+$'
    unless: '\.\.'
  package:
    is: '^[^@]+$'
  name:
    is: '^[A-Za-z_]\w*$'

programs:
  - run: >-
      node|npm|npx|bun|deno|python|python3|pip|pip3|uv|poetry|ruby|java|gcc|clang|make|cmake|mise|docker|gh|jq|rg|
      golangci-lint|pi
    is: read
    needs: --version
    matches: [node --version]
    judges: [node --version a.js]

  - run: tsc
    is: read
    needs: -v --version
    traits: [node]
    matches: [tsc --version]

  - run: ruff
    is: read
    needs: --version
    traits: [python]
    matches: [ruff --version]

  - run: node|npm|bun
    is: read
    needs: -v
    matches: [npm -v]

  - run: pnpm|yarn
    is: read
    needs: -v --version
    traits: [shim]
    matches: [yarn -v]
    judges: [cd ../other && yarn --version]

  - run: rustc|rustup|cargo
    is: read
    needs: --version
    traits: [shim]
    matches: [cargo --version]

  - run: vitest|jest|eslint|prettier|biome|playwright|turbo|vite
    is: checks
    needs: --version
    traits: [node]
    matches: [npx vitest --version]

  - run: pytest|mypy|pyright|black|coverage
    is: checks
    needs: --version
    traits: [python]
    matches: [python -m pytest --version]

  - run: python|python3
    is: read
    needs: -V
    matches: [python3 -V]

  - run: go|golangci-lint version
    is: read
    matches: [go version]

  - run: go env
    is: read
    operands: '{GOMODCACHE}'
    prints: ~/go/pkg/mod
    matches: [ls $(go env GOMODCACHE)/a]

  - run: go env
    is: read
    operands: '{GOPATH}'
    prints: ~/go
    judges: [cat $(go env GOPATH)/../.netrc]

  - run: go env
    is: read
    operands: '{GOROOT}'
    prints: /usr/local/go

  - run: go env
    is: read
    flags: -json
    operands: gosetting gosetting...
    matches: [go env GOOS GOARCH]
    judges:
      - go env -w GOFLAGS=a
      - go env

  - run: go doc
    is: read
    flags: -all -src -short -u -c
    operands: text...
    matches: [go doc fmt.Println]
    judges: [go doc -http]

  - run: go list
    is: read
    needs: -f
    flags: -m -f=dirtemplate
    operands: module
    prints: ~/go/pkg/mod/module
    matches: ['grep -r x "$(go list -m -f ''{{.Dir}}'' example.com/a)/b"']
    judges: ['cat $(go list -m -f ''{{.Dir}}'' example.com/a)/etc/shadow']

  - run: go list
    is: read
    flags: -m -f= -json=? -deps -test -e -tags=
    operands: package...
    matches: [go list ./...]
    judges:
      - go list -toolexec ./x
      - go list -m example.com/a@latest

  - run: go mod graph|why|verify
    is: checks
    flags: -m
    operands: text...
    matches: [go mod why a]

  - run: npm root|prefix
    is: read
    flags: -g
    matches: [npm root -g]

  - run: npm ls|list|why
    is: read
    flags: -g --depth= --all --json
    operands: text...
    matches: [npm ls --depth=0]

  - run: pnpm ls|list|why
    is: read
    flags: -g -r --depth= --json
    operands: text...
    traits: [shim]
    matches: [pnpm ls -r --depth 0]

  - run: yarn why
    is: checks
    operands: text
    matches: [yarn why a]

  - run: bun pm ls
    is: read
    flags: --all
    matches: [bun pm ls]

  - run: pip|pip3 list|show|freeze|check
    is: read
    flags: --format= -f -v -e -l --files --verbose --not-required --editable --exclude-editable --local --all --exclude=
    operands: text...
    traits: [python, shim]
    matches: [pip show a]
    judges:
      - pip list --log ../a
      - export PYTHONPATH=.; cd ../other; pip list

  - run: uv pip list|show|freeze|tree|check
    is: read
    operands: text...
    traits: [shim]
    matches: [uv pip list]
    judges: [cd ../other && uv pip list]

  - run: docker|podman ps|images
    is: read
    flags: -a -q --all --format= -f|--filter= -s -l -n= --quiet --no-trunc --size --latest --digests
    matches: [docker ps -a]
    judges: [docker -H a ps]

  - run: >-
      npm|npx|bun|deno|node|python|python3|pip|pip3|uv|poetry|ruby|gcc|clang|make|cmake|mise|docker|podman|gh|glab|
      jq|rg|fd|golangci-lint|go|kubectl|helm|terraform|curl|wget|tar|rsync|tree
    is: read
    needs: --help
    matches: [uv --help]
    judges: [node a.js --help]

  - run: cargo|rustc|rustup|pnpm|yarn
    is: read
    needs: --help -h -V
    traits: [shim]
    matches: [cargo --help]

  - run: ls|cat|grep|sed|awk|gawk|sort|head|tail|wc|cut|diff|du|df|stat|date|xargs|cp|mv|rm|mkdir|tr|uniq|timeout|env
    is: read
    needs: --version --help
    matches: [sed --version]

  - run: >-
      curl|wget|tar|rsync|tree|fd|perl|php|podman|glab|helm|terraform|sqlite3|psql|cc|g++|ninja|zsh|pipx|bat|
      shellcheck|ssh
    is: read
    needs: --version
    matches: [curl --version]

  - run: tmux|ssh
    is: read
    needs: -V
    matches: [ssh -V]

  - run: >-
      gh|glab|docker|uv|pip|pip3|kubectl pr|mr|issue|run|release|repo|api|workflow|search|compose|build|pip|sync|
      add|install|get|apply
    is: read
    needs: --help
    matches: [gh pr --help]

  - run: go|cargo|pip|pip3|uv|docker|gh help
    is: read
    operands: name...
    traits: [shim]
    matches: [go help build]

  - run: docker|podman version|info|stats
    is: read
    flags: --format= --no-stream
    matches: [docker version]

  - run: docker|podman volume|network|image|container|context|compose ls|list
    is: read
    flags: -a -q --all --quiet --format= -f|--filter= --no-trunc
    matches: [docker volume ls]

  - run: docker|podman compose ps|images|top|version
    is: read
    flags: -a -q --all --quiet --services --format= --status=
    operands: text...
    matches: [docker compose ps -a]

  - run: docker|podman system df
    is: read
    flags: -v
    matches: [docker system df]

  - run: docker|podman port|top
    is: read
    operands: text
    matches: [docker port web]

  - run: uv python list|find|dir
    is: read
    flags: --only-installed
    traits: [shim]
    matches: [uv python dir]

  - run: rustup toolchain|target|component list
    is: read
    flags: --installed
    traits: [shim]
    matches: [rustup toolchain list]
