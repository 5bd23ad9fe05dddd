# A GitHub Actions workflow, for `induce diagnose`. build.sh stands in for the build.
on: push
jobs:
  build:
    strategy:
      matrix:
        os: [linux, mac, windows]
        python: ["3.11", "3.12", "3.13"]
        db: [sqlite, pg, mysql]
        tls: ["on", "off"]
        exclude:
          - { os: windows, db: pg }
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: sh examples/build.sh
        env:
          INDUCE_DB: ${{ matrix.db }}
          INDUCE_TLS: ${{ matrix.tls }}
