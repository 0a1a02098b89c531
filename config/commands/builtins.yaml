# The shell's builtins.
shapes:
  # printf %n assigns a variable.
  format:
    is: '(?s)^([^-].*|-[^v].*|)$'
    unless: '%[^a-zA-Z%]*[hjlLtz]*n'

programs:
  - run: :|true|false|echo|sleep|seq|pwd|basename|dirname|expr|exit|return|break|continue
    is: read
    flags: any
    operands: text...
    traits: [batch]
    matches:
      - echo -n hi
      - sleep 2
      - seq 1 3
      - 'true'
    judges:
      - echo $(./x)
      - echo $DATABASE_URL

  - run: cd|pushd|popd|dirs
    is: read
    flags: -L -P -v
    operands: text?
    matches:
      - cd src
      - cd -
      - popd
    judges: [cd $(./x)]

  - run: wait|jobs|times|umask
    is: read
    flags: -l
    matches:
      - wait
      - jobs -l
    judges:
      - umask 000
      - wait -p PATH

  - run: wait
    is: read
    operands: text...
    matches: [wait $!]

  - run: printf
    is: read
    matches:
      - printf '%s\n' a -b
      - printf -- '-%s' a
    judges:
      - printf -v PATH x
      - printf %n PATH

  - run: test|[
    is: read
    matches:
      - '[ -f go.mod ]'
      - test -d src -a -d docs
    judges: ['[ -v ''a[$(./x)]'' ]']

  - run: read
    is: read
    flags: -r -d= -n= -t=
    operands: name...
    matches: [read -r line]
    judges:
      - read PATH
      - read 'a[$(./x)]'

  - run: unset
    is: read
    flags: -v
    operands: name...
    matches: [unset count]
    judges:
      - unset PATH
      - unset 'a[$(./x)]'

  - run: set
    is: read
    needs: -e -u -x -o -E
    flags: -o={pipefail,errexit,nounset,xtrace}
    operands: '{+e,+u,+x}...'
    matches: [set -euo pipefail]
    judges:
      - set -a
      - set -o allexport
      - set -- a

  - run: set
    is: read
    operands: '{+e,+u,+x} {+e,+u,+x}...'
    matches: [set +e]

  - run: set|export|declare|typeset
    is: credential
    flags: -p -x
    matches:
      - set
      - export -p
      - declare -x

  - run: declare|typeset
    needs: -p
    operands: variable...

  - run: type|which|whereis
    is: read
    flags: -a -t -p -P -s
    operands: text...
    prints: name
    matches:
      - which -a go
      - type ls
    judges: [which $(./x)]

  - run: command
    is: read
    needs: -v -V
    flags: -p
    operands: text...
    prints: name
    traits: [first]
    matches: [command -v go]

  - run: command|builtin
    is: read
    flags: -p
    operands: command
    matches: [command ls]
    judges: [command ./x]

  - run: exec
    flags: -c -l -a=
    operands: command?

  - run: eval
    hazard: runs inline code
    flags: any
    operands: code...
    traits: [interpreter]
    matches: [eval ls]

  - run: trap
    hazard: runs inline code
    flags: any
    operands: shell text...
    traits: [interpreter]
    matches: [trap 'ls' EXIT]

  - run: source|.
    flags: any
    operands: file mention...
    traits: [interpreter]
