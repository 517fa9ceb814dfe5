# Publishes the site, with the slides at slides/, the PDF at book.pdf and the handouts at labs/.
# Turn it on under Settings > Pages > Source: GitHub Actions. See course/publishing.md.
name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  # This job runs the chapters' code, so it may only read.
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.txt
      - name: Install
        run: python -m pip install -r requirements.txt
      # This gives the chapters their launch button. Binder can open only a public repository.
      - name: Set the repository's address
        if: ${{ !github.event.repository.private }}
        run: |
          sed -i "/^repository:/,/^[a-z]/ s|url: \"\"|url: $GITHUB_SERVER_URL/$GITHUB_REPOSITORY|" _config.yml
      # The runner comes with Chrome. The chapters run once, for all the formats.
      - name: Build
        run: |
          simplexbook build --format html
          simplexbook build --format slides
          simplexbook build --format pdf
          simplexbook build --format labs
          simplexbook build --format homework
      # A build goes on without the browser's Python. Such a site must not replace one that has it.
      - name: Check that answers can be marked
        run: |
          if grep -rqE --include='*.html' ' data-(cell|exercise|python)[ =>]' _build/html; then
            ls _build/html/_static/python/manifest.json
          fi
      # Only the site is published. The sources hold the labs' solutions.
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  # This job may publish, so it runs nothing from the repository.
  deploy:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
