# Shells.
shapes:
  # A script that is given as text has a blank, unlike the name of a file.
  inlinescript:
    is: '(?s)^[^+].*\s'

sets:
  $sh: -e -u -x -l --login --noprofile --norc -o={pipefail,errexit,nounset}

programs:
  - run: bash
    is: read
    needs: -c
    flags: $sh
    operands: shell
    traits: [interpreter]
    matches: [bash -lc 'ls | head']
    judges:
      - bash -c ./x
      - bash -ic ls
      - bash --rcfile x -c ls

  - run: sh|dash
    is: read
    needs: -c
    flags: -e -u -x -l
    operands: shell
    traits: [interpreter, posix]
    matches: [sh -c 'ls']
    judges: ['sh -c ''[[ a > b ]]''']

  - run: bash|sh
    is: read
    needs: -n
    operands: read
    traits: [interpreter]
    matches: [bash -n run.sh]
    judges:
      - bash -n +n run.sh
      - bash run.sh -n

  - run: bash|sh|dash
    is: read
    needs: --version

  - run: bash|sh|dash|zsh|ksh|ash|fish
    hazard: runs inline code
    needs: -c
    flags: any -o= -O= --rcfile=file
    operands: shell mention...
    traits: [interpreter]
    matches: [zsh -c ls]

  - run: bash|sh|dash|zsh|ksh|ash|fish
    flags: any -o= -O=
    operands: file? mention...
    traits: [interpreter, scripts]

  - run: bash|sh|dash|zsh
    is: read
    needs: -n
    flags: -c
    operands: inlinescript
    traits: [interpreter]
    matches: [sh -n -c 'rm -rf ~']
