# Programs that run the code that they are given.
sets:
  $python: -W= -X=

programs:
  - run: python|python3|python2|pypy
    hazard: runs inline code
    needs: -c
    flags: any $python -c=code
    operands: mention...
    traits: [interpreter]
    matches: [python3 -c 1]

  - run: node|bun|tsx|ts-node|ruby|perl|php|lua|Rscript|osascript|swift
    hazard: runs inline code
    needs: -e -E --eval --print
    flags: any -e|-E|--eval|--print=code
    operands: mention...
    traits: [interpreter]
    matches:
      - node -e 1
      - perl -pe s/a/b/

  - run: node|bun
    hazard: runs inline code
    needs: -p
    flags: any -p=code
    operands: mention...
    traits: [interpreter]
    matches: [node -p 1]

  - run: php
    hazard: runs inline code
    needs: -r
    flags: any -r=code
    operands: mention...
    traits: [interpreter]
    matches: [php -r 1]

  - run: deno eval
    hazard: runs inline code
    flags: any
    operands: code...
    traits: [interpreter]
    matches: [deno eval 1]

  - run: >-
      python|python3|python2|pypy|node|bun|deno|tsx|ts-node|ruby|perl|php|lua|Rscript|osascript|swift|java|pwsh|
      expect
    flags: any $python
    operands: file? mention...
    traits: [interpreter]

  - run: claude
    is: self
    needs: --bare --setting-sources --settings
    flags: any
    operands: text...
    matches: [claude --bare]

  - run: vi|vim|nvim|nano|emacs|ed|ex|at|batch|claude|codex|gemini|opencode|aider
    flags: any
    operands: mention...
    traits: [interpreter]
