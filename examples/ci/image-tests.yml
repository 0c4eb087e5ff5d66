# A GitHub Actions workflow for a project whose tests compare pictures with stored ones.
# It expects the file from `scripts/package tarball` in the project's vendor folder. Pixels are the same on every
# runner, and change only when that file does.
name: Image tests
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Install the OpenGL loaders
        run: sudo apt-get update && sudo apt-get install --yes libegl1 libgl1 libopengl0 xvfb
      - name: Unpack lanepipe
        run: |
          mkdir "$RUNNER_TEMP/lanepipe"
          tar -xzf vendor/lanepipe-*.tar.gz -C "$RUNNER_TEMP/lanepipe" --strip-components=1
          echo "$RUNNER_TEMP/lanepipe/bin" >> "$GITHUB_PATH"
      - name: Test
        run: |
          lanepipe-run --info
          lanepipe-run --x11 make test
