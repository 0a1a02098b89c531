# The Go and Rust toolchains, for the checks pack.
shapes:
  ldflags:
    is: '^(\s*(-s|-w|-X[ =][\w./-]+=[\w.:+-]*))*\s*$'

sets:
  $go: -v -x -a -race -cover -trimpath -tags= -mod={vendor,readonly} -p= -buildvcs=? -ldflags=ldflags -C=dir -json
  $gotest: >-
    -run= -skip= -count= -timeout= -short -failfast -bench= -benchmem -benchtime= -cpu= -parallel= -shuffle=
    -list= -fuzz= -fuzztime= -covermode= -coverpkg= -coverprofile|-cpuprofile|-memprofile=write -vet=
  $cargo: >-
    -p|--package= --workspace --all --all-targets --all-features --no-default-features -F|--features= --lib --bins
    --bin= --tests --test= --examples --benches --doc --release -q --quiet -v --locked --frozen --offline --no-run
    --no-fail-fast --no-deps --exclude= -j= --target=name --message-format= --color= --manifest-path=here --check
    --nocapture --ignored --exact --test-threads= -D= -W= -A=

programs:
  - run: go
    is: options
    flags: -C=dir

  - run: go build|vet
    is: checks
    flags: $go -o=write
    operands: here...
    matches: [go build -o /dev/null ./...]
    judges:
      - go build -o ../a
      - go vet -vettool=./x
      - go build -ldflags=-extld=./x
      - go build ../other

  - run: go test
    is: checks
    flags: $go $gotest
    operands: here...
    matches: [go test -run A -count=1 ./...]
    judges:
      - go test -exec ./x
      - go test -mod=mod example.com/a

  - run: go fmt
    is: checks
    operands: here...
    matches: [go fmt ./...]

  - run: go tool cover
    is: checks
    needs: -func
    flags: -func=read
    matches: [go tool cover -func=c.out]

  - run: go run
    flags: any
    operands: file mention...
    traits: [interpreter]

  - run: gofmt
    is: read
    flags: -l -d -s -e
    operands: read...
    matches: [gofmt -l .]

  - run: gofmt|goimports|gofumpt
    is: checks
    flags: -l -d -s -e -w -local=
    operands: formatted...
    matches: [gofmt -w a.go .]
    judges: [gofmt -w ..]

  - run: golangci-lint run|fmt
    is: checks
    flags: >-
      -v --fix --timeout= -c|--config=here -E|--enable|--enable-only= -D|--disable= --build-tags= --new
      --new-from-rev= --no-config --max-issues-per-linter= --max-same-issues= --diff --allow-parallel-runners
    operands: here...
    matches: [golangci-lint run --fix ./...]
    judges: [golangci-lint custom]

  - run: staticcheck
    is: checks
    flags: -checks= -tags=
    operands: here...
    matches: [staticcheck ./...]

  - run: cargo build|check|test|clippy|fmt|doc|bench|tree
    is: checks
    flags: $cargo
    operands: here...
    matches: [cargo clippy --all-targets -- -D warnings]
    judges:
      - cargo test --config a=b
      - cargo doc --open
      - cargo clippy -- -C linker=./x

  - run: cargo nextest run
    is: checks
    flags: $cargo
    operands: here...
    matches: [cargo nextest run]
