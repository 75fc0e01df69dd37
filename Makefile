GO ?= go
VERSION = $(shell sed -n 's/^const version = "\(.*\)"/\1/p' $(COMMAND)/help.go)
COMMAND = ./cmd/schemascope

HOST = $(shell $(GO) env GOOS)-$(shell $(GO) env GOARCH)
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64

# The build tags of the drivers that are heavy, or need a system library.
DRIVERS ?= bigquery,databricks,entra,odbc,snowflake
DRIVER_PACKAGES = $(addprefix ./readers/,bigquery databricks mssql odbc snowflake/...)

.PHONY: build build-all install test test-drivers lint lint-drivers bench cross dist clean

build: ## Build bin/schemascope
	$(GO) build -o bin/ $(COMMAND)

build-all: ## Build it with Snowflake, BigQuery, Databricks, Entra logins and ODBC, which needs unixODBC
	$(GO) build -tags $(DRIVERS) -o bin/ $(COMMAND)

install: ## Install schemascope in Go's bin directory
	$(GO) install $(COMMAND)

test: ## Run the tests; those whose server or tool is missing skip
	$(GO) test -timeout 30m ./...

test-drivers: ## Test what build-all adds
	$(GO) test -timeout 30m -tags $(DRIVERS) $(DRIVER_PACKAGES)

lint: ## Run go vet and golangci-lint
	$(GO) vet ./...
	golangci-lint run ./...

lint-drivers: ## Lint what build-all adds
	golangci-lint run --build-tags $(DRIVERS) $(DRIVER_PACKAGES) ./internal/standin

bench: ## Run the benchmarks
	$(GO) test -timeout 2h -run '^$$' -bench . ./...

cross: ## Check that every platform builds without cgo
	for platform in $(PLATFORMS); do \
		CGO_ENABLED=0 GOOS=$${platform%-*} GOARCH=$${platform#*-} $(GO) build -trimpath -o /dev/null $(COMMAND) || exit; \
	done

dist: $(PLATFORMS:%=dist-%) ## Write an archive for each platform to dist/
	cd dist && shasum -a 256 schemascope-$(VERSION)-*.tar.gz > SHA256SUMS

# Only this machine's own platform can be built with cgo, which DuckDB files need.
dist-%: NAME = schemascope-$(VERSION)-$*
dist-%:
	rm -rf dist/$(NAME)
	$(if $(filter $(HOST),$*),,CGO_ENABLED=0) GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) \
		$(GO) build -trimpath -ldflags '-s -w' -o dist/$(NAME)/ $(COMMAND)
	cp -R LICENSE README.md CHANGELOG.md docs examples dist/$(NAME)/
	tar -C dist -czf dist/$(NAME).tar.gz $(NAME)
	rm -r dist/$(NAME)

clean: ## Remove what was built
	rm -rf bin dist
