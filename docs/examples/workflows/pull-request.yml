# Only starts judge.yml. A fork's pull request can change this file, so it has no rights and decides nothing.
name: pull request
on: pull_request
permissions: {}
jobs:
  announce:
    runs-on: ubuntu-latest
    steps:
      - run: echo "The workflow 'judge' takes it from here."
