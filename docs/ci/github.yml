name: foreword
on: pull_request
permissions:
  contents: read
jobs:
  foreword:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: OWNER/foreword@main
        id: foreword
        with:
          check: true
      - uses: actions/upload-artifact@v4
        with:
          name: foreword
          path: ${{ steps.foreword.outputs.out }}
