name: Test and build

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Tesseract
        if: runner.os == 'Windows'
        run: choco install tesseract --no-progress
      - name: Test
        run: python packaging/start.py test
      - name: Build
        run: python packaging/start.py freeze
      - name: Take the build from a scan to a production
        run: .venv/${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}/python packaging/try_frozen.py dist/tarapp
      - name: Pack it, keeping links and permissions
        run: tar -czf tarapp.tar.gz -C dist ${{ runner.os == 'macOS' && 'tarapp.app' || 'tarapp' }}
      - uses: actions/upload-artifact@v4
        with:
          name: tarapp-${{ runner.os }}
          path: tarapp.tar.gz
