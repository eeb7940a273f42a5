# Set FOREWORD_URL to the git URL of foreword's repository.
foreword:
  image: rust:1.95
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    CARGO_INSTALL_ROOT: $CI_PROJECT_DIR/.foreword-bin
  cache:
    key: foreword
    paths: [.foreword-bin]
  before_script:
    - cargo install --locked --git "$FOREWORD_URL" foreword
    - export PATH="$CARGO_INSTALL_ROOT/bin:$PATH"
  script:
    - foreword index --out foreword-out
    - foreword diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --markdown > foreword-out/diff.md
    - foreword check --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
  artifacts:
    when: always
    paths: [foreword-out]
