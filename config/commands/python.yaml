# Python tools, for the checks pack.
shapes:
  # A warning's category is imported.
  warning:
    is: '^(error|ignore|default|always)(::\w+)?$'
  activate:
    is: '^(\./)?(\w[\w.-]*/)*\.?venv/bin/activate$'
  testplugin:
    is: '^no:\w+$'

sets:
  $uv: >-
    -q --quiet --frozen --locked --no-sync --offline --dev --all-extras --all-groups --all-packages --no-dev
    --active --extra= --group= --package= --directory=dir --project=here

programs:
  - run: python|python3
    is: options
    flags: -u -B

  - run: uv
    is: options
    flags: $uv

  - run: uv|poetry|pipenv|pdm run
    is: checks
    flags: $uv
    operands: tool
    traits: [interpreter]
    matches: [uv run python -m pytest]
    judges:
      - uv run a.py
      - uv run --with a pytest
      - uv run python -c 1

  - run: uv run
    is: checks
    needs: -m
    flags: $uv
    operands: tool
    traits: [python, interpreter]
    matches: [uv run -m pytest]
    judges: [uv run -m make]

  - run: uv build|tree
    is: checks
    flags: -q --quiet --offline --frozen --locked --wheel --sdist --depth=
    matches: [uv build]
    judges: [uv build -o ..]

  - run: uv lock
    is: checks
    needs: --check --locked
    matches: [uv lock --check]
    judges: [uv lock --upgrade]

  - run: source|.
    is: checks
    operands: activate
    matches: [source .venv/bin/activate && pytest]
    judges:
      - source ../.venv/bin/activate
      - source activate
      - cd .. && . venv/bin/activate

  - run: coverage run
    is: checks
    needs: -m
    flags: --branch -a --append -p --source=
    operands: tool
    traits: [python, interpreter]
    matches: [coverage run -m pytest]
    judges: [coverage run a.py]

  - run: coverage report|html|xml
    is: checks
    flags: -m --show-missing --skip-covered --fail-under= --include= --omit=
    traits: [python]
    matches: [uv run coverage report -m]
    judges: [coverage html -d ..]

  - run: json.tool
    is: checks
    flags: --indent= --sort-keys --compact
    operands: read?
    traits: [python]
    matches: [python3 -m json.tool .claude/settings.json]
    judges: [python3 -m json.tool a ../b]

  - run: python|python3 -m
    is: checks
    operands: tool
    traits: [python, interpreter]
    matches: [python3 -m mypy src]
    judges:
      - python -m http.server
      - python -m make

  - run: pytest|py.test
    is: checks
    flags: >-
      -q -v -x -s -l -k= -m= -r= -n= -W=warning -p=testplugin --quiet --verbose --tb= --maxfail= --lf --ff --co
      --collect-only --no-header --disable-warnings --durations= --timeout= --color= --capture=
      --ignore|--deselect=here --cov=? --no-cov --cov-fail-under= --last-failed --failed-first --exitfirst
      --showlocals --sw --stepwise --cov-branch --dist= --import-mode= --junitxml|--junit-xml=write
      --cov-report={term,term-missing,term-missing:skip-covered,html,xml} --strict-markers --doctest-modules
      --asyncio-mode= --log-cli-level= --no-summary
    operands: here...
    traits: [python]
    matches: ['pytest -xq tests/a.py::b -k c']
    judges:
      - pytest -p a
      - pytest --basetemp=src
      - pytest ../a
      - pytest -k @args

  - run: unittest|py_compile|compileall
    is: checks
    flags: -v -q -f -b -k= -p= -s|-t=here
    operands: here...
    traits: [python]
    matches: [python -m unittest discover -s tests]

  - run: mypy|pyright|basedpyright|flake8|pylint
    is: checks
    flags: >-
      --strict --ignore-missing-imports --no-error-summary --show-error-codes --pretty --check-untyped-defs
      --no-incremental --max-line-length= --select= --ignore= --disable= --errors-only -p|--package|--project=here
      --python-version= --no-color-output
    operands: here...
    traits: [python]
    matches: [mypy --strict src]
    judges: [mypy --install-types]

  - run: ty|pyrefly check
    is: checks
    operands: here...
    matches: [ty check]

  - run: ruff check|format
    is: checks
    flags: >-
      -q --quiet --fix --no-fix --unsafe-fixes --check --diff --statistics --no-cache
      --select|--extend-select|--ignore= --output-format= --line-length= --show-fixes --exclude|--extend-exclude=
      --target-version= --preview
    operands: formatted...
    traits: [python]
    matches: [ruff check --fix .]
    judges: [ruff check -o ../a]

  - run: black|isort
    is: checks
    flags: -q --check --check-only --diff -l|--line-length= --profile=
    operands: formatted...
    traits: [python]
    matches: [black --check .]

  - run: shellcheck
    is: checks
    flags: -s= -S= -e= -f=
    operands: here...
    matches: [shellcheck a.sh]
