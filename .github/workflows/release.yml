name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: "22"
      - name: Check that the tag is the version
        run: |
          version=$(jq -r .version foundry-module/module.json)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but the version is $version."
            exit 1
          fi
      - name: Test
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq nginx-light
          .ci/run
      - name: Build the module, the wheel and the site
        run: |
          make module REPOSITORY="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          .venv/bin/hatchling build -t wheel
          make site
          cd dist/site
          zip -qr ../knockdown-site.zip .
      - uses: actions/upload-artifact@v4
        with:
          name: release
          if-no-files-found: error
          path: |
            dist/knockdown.zip
            dist/module.json
            dist/knockdown-site.zip
            dist/*.whl

  # Only this job may write, and it runs none of the project's code or dependencies.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
