# JavaScript tools and general task runners, for the checks pack.
shapes:
  task:
    is: '^(build|compile|test|tests|lint|check|checks|fmt|format|vet|typecheck|type-check|check-types|tsc|clippy|coverage|verify)([:_-][\w:.-]+)?$'
    unless: 'deploy|publish|release|push|upload|install|ship|migrat|clean|reset|drop([^d]|$)|prod([^u]|uction|$)|staging|live|remote|docker'
  # A reporter that is not built in is a module to load.
  reporter:
    is: '^(default|verbose|basic|dot|line|list|json|junit|tap|spec|min|summary|github|text|html|compact|stylish|unix)$'
  workspace:
    is: '^[@\w*!./-]+$'
    unless: '(^|/)\.\.(/|$)|^/'
  number:
    is: '^\d+$'

sets:
  $jstest: >-
    --run --coverage=? --no-coverage --verbose --silent --bail=? --ci --watch={false} --watchAll={false}
    --no-watch --runInBand -i --no-cache --passWithNoTests --forceExit --detectOpenHandles --no-color
    -t|--testNamePattern= --testPathPattern|--testPathPatterns= -g|--grep= --reporter=reporter --project=here
    --workers|--maxWorkers= --timeout|--testTimeout= --retries= --list -u|--update --headed --changed=?
    --coverage.enabled --noEmit --fix --check --write --quiet --max-warnings=
  $npm: -w|--workspace=workspace --workspaces -s --silent --if-present --prefix=dir
  $pnpm: >-
    -F|--filter=workspace -r --recursive -w --workspace-root -s --silent --if-present --parallel --stream
    -C|--dir|--cwd=dir

programs:
  - run: npm
    is: options
    flags: $npm

  - run: pnpm|yarn|bun
    is: options
    flags: $pnpm

  - run: npm test|t
    is: checks
    flags: $npm $jstest
    operands: here...
    matches: [npm test -- --run a.test.ts]
    judges:
      - npm test --script-shell=./x
      - npm test -- --config ../a.js

  - run: npm run|run-script
    is: checks
    flags: $npm $jstest
    operands: task here...
    matches: ['npm run test:ci -w web']
    judges:
      - npm run dev
      - npm run build:deploy
      - npm run test --prefix ..

  - run: pnpm|yarn|bun run
    is: checks
    flags: $pnpm $jstest
    operands: task here...
    matches: [pnpm run lint]
    judges: [bun run a.ts]

  - run: pnpm|yarn
    is: checks
    flags: $pnpm $jstest
    operands: task here...
    matches: [pnpm --filter web build]
    judges: [pnpm dev]

  - run: yarn workspace
    is: checks
    flags: $jstest
    operands: workspace task here...
    matches: [yarn workspace web test]

  - run: bun test
    is: checks
    flags: $jstest
    operands: here...
    matches: [bun test src]
    judges: [bun test --preload ./a.ts]

  - run: npx|bunx
    is: checks
    flags: --no-install --no
    operands: tool
    traits: [node]
    matches: [npx tsc --noEmit]
    judges:
      - npx cowsay
      - npx tsc@5
      - npx ls

  - run: npx|bunx|pnpx|uvx
    hazard: runs downloaded code
    flags: any -p|--package|--from= -c|--call=shell
    operands: command?
    traits: [interpreter]
    matches: [npx --yes tsc]

  - run: npm|pnpm|yarn|bun exec|x
    is: checks
    flags: $pnpm
    operands: tool
    traits: [node, interpreter]
    matches: [pnpm exec vitest run]
    judges: [npm exec --yes tsc]

  - run: pnpm|yarn|bun
    is: checks
    flags: $pnpm
    operands: tool
    traits: [node]
    matches: [pnpm vitest run]

  - run: mise run|r
    is: checks
    flags: -q --quiet
    operands: task here...
    matches: ['mise run test:ci']
    judges:
      - mise run deploy
      - 'mise run test ::: deploy'

  - run: mise exec|x
    is: checks
    needs: --
    operands: tool
    traits: [interpreter]
    matches: [mise exec -- go vet]
    judges: [mise exec -- ./x]

  - run: make|gmake
    is: checks
    flags: -j=number -k -s -B --no-print-directory -C|--directory=dir -f|--file=file
    operands: task...
    matches: [make -j4 build test]
    judges:
      - make install
      - make test SHELL=./x
      - make -f ../a test
      - make -C~/other test

  - run: just|task
    is: checks
    operands: task task...
    matches: [just test]
    judges: [just test deploy]

  - run: deno test|check|lint|fmt
    is: checks
    flags: -q --quiet --check --filter=
    operands: formatted...
    matches: [deno lint]
    judges:
      - deno test https://example.com/a.ts
      - deno test npm:a

  - run: turbo run
    is: checks
    flags: -F|--filter=workspace
    operands: task task...
    traits: [node]
    matches: [turbo run build]

  - run: turbo
    is: checks
    flags: -F|--filter=workspace
    operands: task task...
    traits: [node]
    matches: [turbo build]
    judges: [turbo login]

  - run: tsc|tsgo|vue-tsc
    is: checks
    flags: >-
      --noEmit -p|--project=here -b --build --pretty --skipLibCheck --strict --incremental --listFiles
      --showConfig --verbose --force --esModuleInterop --target|--module|--moduleResolution|--lib|--jsx=
    operands: here...
    traits: [node]
    matches: [tsc -p web --noEmit]
    judges:
      - tsc --outDir ..
      - tsc @src/args

  - run: vitest|jest|mocha
    is: checks
    flags: $jstest
    operands: here...
    traits: [node]
    matches: [vitest run a.test.ts]
    judges:
      - jest --runner ./x
      - mocha -r ./x

  - run: vitest init|dev|watch

  - run: playwright test
    is: checks
    flags: $jstest
    operands: here...
    traits: [node]
    matches: [playwright test -g login]
    judges: [playwright install]

  - run: node
    is: checks
    needs: --test
    flags: --test-name-pattern= --test-reporter=reporter
    operands: here...
    traits: [first]
    matches: [node --test]
    judges: [node a.js --test]

  - run: node
    is: checks
    needs: --check
    operands: here
    traits: [first]
    matches: [node --check a.js]

  - run: vite|next|astro build
    is: checks
    traits: [node]
    matches: [vite build]
    judges: [vite]

  - run: eslint|oxlint|stylelint
    is: checks
    flags: >-
      --fix --quiet --cache --no-color --ext= --max-warnings= -f|--format=reporter --no-warn-ignored
      --no-error-on-unmatched-pattern
    operands: formatted...
    traits: [node]
    matches: [eslint --fix src]
    judges:
      - eslint -f ./x.js
      - eslint --fix ..

  - run: prettier
    is: checks
    needs: -c -l --check --list-different
    operands: here...
    traits: [node]
    matches: [prettier --check .claude/settings.json]

  - run: prettier
    is: checks
    flags: -c -w -l --check --write --list-different --ignore-unknown --log-level=
    operands: formatted...
    traits: [node]
    matches: ['prettier --write src ''**/*.{ts,json,yaml}''']
    judges:
      - prettier --plugin ./x.js .
      - prettier --write .vscode/tasks.json
      - prettier 'secrets.y*'

  - run: biome check|lint|format|ci
    is: checks
    flags: --write --fix --unsafe --error-on-warnings --max-diagnostics= --diagnostic-level= --colors=
    operands: formatted...
    traits: [node]
    matches: [biome check --write .]
