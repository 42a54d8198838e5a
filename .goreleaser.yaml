# docs/contributing/releasing.md says how to use this.
version: 2
project_name: ptxview

before:
  hooks:
    - rm -rf .manual
    - go run ./cmd/ptxview/internal/manual .manual
    - sh -c 'gzip -9n .manual/man/*.1'

builds:
  - main: ./cmd/ptxview
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X ptxview/cmd/ptxview/internal/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - README.md
      - CHANGELOG.md
      - docs/*
      - { src: .manual/man/*, dst: man, strip_parent: true }
      - { src: .manual/completions/*, dst: completions, strip_parent: true }

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    # Debian requires the field. The project has no address to put in it.
    maintainer: ptxview
    section: devel
    priority: optional
    description: |-
      terminal explorer for NVIDIA PTX
      Browse, search, check and compare the PTX of CUDA kernels, from text
      files or from the binaries that embed it. No GPU or toolkit is needed.
    contents:
      - { src: .manual/man/*, dst: /usr/share/man/man1/ }
      - { src: .manual/completions/ptxview.bash, dst: /usr/share/bash-completion/completions/ptxview }
      - { src: .manual/completions/ptxview.zsh, dst: /usr/share/zsh/vendor-completions/_ptxview }
      - { src: .manual/completions/ptxview.fish, dst: /usr/share/fish/vendor_completions.d/ptxview.fish }
      - { src: README.md, dst: /usr/share/doc/ptxview/README.md }
      - { src: CHANGELOG.md, dst: /usr/share/doc/ptxview/CHANGELOG.md }
      - { src: docs, dst: /usr/share/doc/ptxview/docs, type: tree }

# The project has no public home, so the files stay in dist/.
release:
  disable: true
changelog:
  disable: true
