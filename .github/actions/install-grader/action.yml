name: Install the grader
description: Installs this checkout with its pinned dependencies, and writes course.toml.

inputs:
  seed:
    description: The course's secret seed
    required: true

runs:
  using: composite
  steps:
    - name: Write the course file
      shell: bash
      env:
        SEED: ${{ inputs.seed }}
      run: |
        : "${SEED:?Add the repository secret COURSE_SEED.}"
        umask 077
        jq --null-input --raw-output '"seed = " + (env.SEED | tojson)' >course.toml
        if [ -f .github/course.toml ]; then
          sed '1s/^\xef\xbb\xbf//' .github/course.toml >>course.toml  # Without a byte-order mark.
        fi
    - uses: actions/setup-python@v7
      with:
        python-version: "3.11"
        cache: pip
        cache-dependency-path: requirements/grader.txt
    - name: Install the grader
      shell: bash
      run: python -m pip install --quiet --constraint requirements/grader.txt .
