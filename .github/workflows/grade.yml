# Grades students' repositories from this private one. docs/ci.md says how to set it up.
name: Grade

on:
  workflow_dispatch:
    inputs:
      repositories:
        description: "[ID=]OWNER/NAME[@REF] ... (default: the variable STUDENT_REPOSITORIES)"
        type: string

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  plan:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      contents: read
    outputs:
      students: ${{ steps.plan.outputs.students }}
    steps:
      - name: Refuse to run in public
        if: ${{ !github.event.repository.private }}
        run: |
          echo "::error::This repository holds the solutions, and its logs hold grades. Make it private."
          exit 1
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: List the students
        id: plan
        env:
          REPOSITORIES: ${{ inputs.repositories || vars.STUDENT_REPOSITORIES }}
        run: python3 .github/scripts/list_students.py >>"$GITHUB_OUTPUT"

  # The only job that holds the token for students' repositories. It runs none of their code.
  fetch:
    name: fetch ${{ matrix.student.id }}
    needs: plan
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    strategy:
      fail-fast: false
      matrix:
        student: ${{ fromJSON(needs.plan.outputs.students) }}
    steps:
      - uses: actions/checkout@v7
        with:
          repository: ${{ matrix.student.repository }}
          ref: ${{ matrix.student.ref }}
          token: ${{ secrets.STUDENT_REPOSITORIES_TOKEN }}
          persist-credentials: false
          path: submission
      # An upload would follow symbolic links out of the folder. tar keeps them as links.
      - name: Pack the files
        run: tar --create --gzip --exclude=.git --file submission.tar.gz submission
      - uses: actions/upload-artifact@v7
        with:
          name: submission-${{ matrix.student.id }}
          path: submission.tar.gz
          overwrite: true
          retention-days: 1

  grade:
    name: grade ${{ matrix.student.id }}
    needs: [plan, fetch]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        student: ${{ fromJSON(needs.plan.outputs.students) }}
    env:
      STUDENT: ${{ matrix.student.id }}
      CORPUS: ${{ vars.CORPUS || 'data/sst2' }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/install-grader
        with:
          seed: ${{ secrets.COURSE_SEED }}
      - uses: actions/cache@v6
        if: ${{ !vars.CORPUS }}
        with:
          path: data/sst2
          key: sst2
      - name: Download SST-2
        if: ${{ !vars.CORPUS }}
        run: test -f data/sst2/train.tsv || autograder data --out data/sst2
      - uses: actions/cache@v6
        with:
          path: ~/.local/share/autograder-environments
          key: environments-${{ hashFiles('autograder/judge/versions/*.py', 'autograder/student_tools/requirements.txt', '.github/course.toml') }}
      # The expected values. Only the one that fits the seed, rubric and corpus is ever read.
      - uses: actions/cache@v6
        with:
          path: ~/.local/state/autograder/cache
          key: expected-${{ github.sha }}
      # Without them, right work is still graded. Work that might need one is held.
      - name: Build the other environments
        continue-on-error: true
        run: autograder environment build
      - uses: actions/download-artifact@v8
        with:
          name: submission-${{ matrix.student.id }}
      - name: Grade
        run: |
          tar --extract --file submission.tar.gz
          autograder grade submission --student "$STUDENT" --data "$CORPUS" --course course.toml \
            --out "results/$STUDENT" --junit "results/$STUDENT/junit.xml" --github
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: result-${{ matrix.student.id }}
          path: results
          overwrite: true

  gradebook:
    needs: [plan, grade]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/install-grader
        with:
          seed: ${{ secrets.COURSE_SEED }}
      - uses: actions/download-artifact@v8
        with:
          pattern: result-*
          merge-multiple: true
          path: results
      # A student whose job failed gets an empty folder, and so a row with the grade withheld.
      # The indent makes the list a code block, in which students' text stays text.
      - name: Merge the results
        env:
          STUDENTS: ${{ needs.plan.outputs.students }}
        run: |
          jq --raw-output '"results/" + .[].id' <<<"$STUDENTS" | xargs mkdir -p
          autograder merge results --course course.toml --out gradebook |
            sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: gradebook
          path: gradebook
          overwrite: true
