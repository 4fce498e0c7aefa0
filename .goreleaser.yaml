# goreleaser release --clean builds these from a tag; goreleaser build --snapshot --clean from any commit.
version: 2
project_name: cyclesweep

builds:
  - main: ./cmd/cyclesweep
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/cyclesweep/cyclesweep/cmd.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, docs/**]

checksum:
  name_template: checksums.txt
