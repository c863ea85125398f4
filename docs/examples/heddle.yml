# Checks the JUnit tests of a Maven or Gradle project. Copy it to .github/workflows/heddle.yml, and
# set two variables of the repository: HEDDLE_GIT, the URL of Heddle's, and HEDDLE_REV, a commit there.
name: Heddle

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      HEDDLE_GIT: ${{ vars.HEDDLE_GIT }}
      HEDDLE_REV: ${{ vars.HEDDLE_REV }}
    steps:
      - uses: actions/checkout@v5

      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "21"

      # Saved at once, since a job that finds a violation fails, and would save nothing at its end.
      - id: cached
        uses: actions/cache/restore@v4
        with:
          path: ~/heddle
          key: heddle-ubuntu-24.04-${{ vars.HEDDLE_REV }}

      - name: Install Heddle
        if: steps.cached.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$HEDDLE_GIT" --rev "$HEDDLE_REV" --root ~/heddle heddle

      - if: steps.cached.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/heddle
          key: ${{ steps.cached.outputs.cache-primary-key }}

      # A test that reaches the time limit is `incomplete`, which fails the job with exit code 3.
      - name: Check every schedule of each test
        run: >
          ~/heddle/bin/heddle test --max-time 30s
          --junit-xml heddle-out/junit.xml --sarif heddle-out/heddle.sarif --html heddle-out/report.html

      - name: Keep the reports and the traces
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: heddle-out
          path: heddle-out
