VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BUILD := -trimpath -ldflags '-s -w -X main.version=$(VERSION)' ./cmd/jevpermit-tui
PLATFORMS := linux_amd64 linux_arm64 darwin_amd64 darwin_arm64
NODE_TOOLS := tools/node_modules/.package-lock.json

.PHONY: build run install test lint e2e bench dist clean

build:
	CGO_ENABLED=0 go build -o bin/jevpermit-tui $(BUILD)

run: build
	@bin/jevpermit-tui

install:
	CGO_ENABLED=0 go install $(BUILD)

test:
	go test $(TESTFLAGS) ./...

# Needs golangci-lint 2.12 and Node 22.19 or later.
lint: $(NODE_TOOLS)
	golangci-lint run
	GOOS=darwin go vet ./...
	tools/node_modules/.bin/biome ci .
	tools/node_modules/.bin/tsc -p .

# Needs Node 22.19 or later, tmux, ntfy, zsh, dash, git, Python, a C compiler, and a machine where the sandbox starts.
e2e: $(NODE_TOOLS)
	PATH="$(CURDIR)/tools/node_modules/.bin:$$PATH" go test -tags e2e -count=1 -timeout 30m $(TESTFLAGS) ./e2e/...

# One package at a time, so that no benchmark shares the machine with another.
bench: $(NODE_TOOLS)
	PATH="$(CURDIR)/tools/node_modules/.bin:$$PATH" go test -p 1 -tags e2e -run '^$$' -bench '$(or $(BENCH),.)' -timeout 30m ./...

dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		name=jevpermit-tui_$(VERSION)_$$platform; \
		CGO_ENABLED=0 GOOS=$${platform%_*} GOARCH=$${platform#*_} go build -o dist/$$name/jevpermit-tui $(BUILD); \
		cp -R LICENSE README.md docs dist/$$name; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz > checksums.txt

clean:
	rm -rf bin dist

$(NODE_TOOLS): tools/package-lock.json
	npm ci --prefix tools --no-audit --no-fund
