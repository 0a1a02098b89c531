# Programs that do what the write tool does, for the edits pack.
programs:
  - run: mkdir
    is: edits
    flags: -p -v --parents
    operands: folder folder...
    matches: [mkdir -p a/b]
    judges:
      - mkdir ../a
      - mkdir .git/x

  - run: touch
    is: edits
    flags: -a -c -m
    operands: write write...
    traits: [attributes]
    matches: [touch a]
    judges:
      - touch ../a
      - touch ./--pre=sh

  - run: tee
    is: read
    flags: -a --append
    operands: write...
    matches: [tee /dev/stderr]
    judges: [tee ../a]

  - run: cp
    is: edits
    flags: -r -R -a -f -n -p -v --recursive
    operands: copy... target
    traits: [tree]
    matches: [cp -r a b]
    judges:
      - cp a ../b
      - cp .env a
      - cp -s a b
      - cp -t .. a
      - cp -r a/. .
      - cp -r ~/other .

  - run: mv
    is: edits
    flags: -f -n -v
    operands: move... target
    traits: [tree]
    matches: [mv a b c/]
    judges:
      - mv a ../b
      - mv ../a b
      - mv .env a
      - mv .git old
      - mv a /dev/null
      - mv a .vscode

  - run: cp|mv|install|ln
    needs: -t --target-directory
    flags: any -t|--target-directory=target
    operands: copy...

  - run: install|ln
    flags: any -m= -o= -g=
    operands: copy... target

  - run: mktemp
    is: edits
    flags: -d -q --directory
    matches: [mktemp -d]
    judges:
      - mktemp ../a.XXXX
      - mktemp -p ..
