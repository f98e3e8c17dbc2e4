# Publishes the live site. See docs/hosting.md.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install .
      - name: Build the site
        env:
          APP: ${{ vars.PIPELINE_SIM_APP }}
          LESSONS: ${{ vars.PIPELINE_SIM_LESSONS }}
        run: pipeline-sim site public --live --app "$APP" ${LESSONS:+--lessons "$LESSONS"}
      - uses: actions/upload-pages-artifact@v3
        with:
          path: public
      - id: deployment
        uses: actions/deploy-pages@v4
