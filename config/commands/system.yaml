# Programs that list files, or show the state of the machine.
shapes:
  dateformat:
    is: '(?s)^\+'
  # With an e, ps prints each process's environment.
  psoptions:
    is: '^([auxwfrclj]+|[\d,]+)$'
  pscolumns:
    is: '^[\w%,=:+ -]+$'
    unless: 'env'
  setting:
    is: '^[a-z][\w.]*$'

sets:
  $ps: -w --sort= --forest --no-headers

programs:
  - run: ls
    is: read
    flags: >-
      -1 -a -A -b -B -c -C -d -e -f -F -g -G -h -H -i -k -l -L -m -n -N -o -O -p -q -Q -r -R -s -S -t -T -u -U -v
      -x -X -Z -@ -I= --all --almost-all --color=? --directory --recursive --reverse --human-readable --full-time
      --group-directories-first --classify --sort= --time= --time-style= --ignore= --hide=
    operands: list...
    traits: [batch]
    matches:
      - ls -la src
      - ls -l .env
    judges:
      - ls ~/.ssh
      - ls --unknown

  - run: stat
    is: read
    flags: -L -x -t -f -c|--format|--printf=
    operands: list...
    traits: [batch]
    matches:
      - stat -c %s a
      - stat -f %z a

  - run: du|df
    is: read
    flags: >-
      -a -c -h -H -i -k -m -s -x -P -T -b -d|--max-depth= --exclude= --apparent-size --total --human-readable
      --summarize --all --inodes --print-type --si
    operands: list...
    traits: [batch]
    matches: [du -sh .]
    judges: [du --files0-from=.env]

  - run: readlink|realpath
    is: read
    flags: -e -f -m -n -q -s --relative-to=
    operands: list...
    matches: [readlink -f a]

  - run: tree
    is: read
    flags: >-
      -a -d -f -i -h -s -p -D -F -C -n -J -L= -I= -P= --dirsfirst --noreport --prune --gitignore --du --charset=
      --filelimit=
    operands: list...
    traits: [whole]
    matches: [tree -L 2 -I node_modules]
    judges:
      - tree -Lo 1 x
      - tree -o ../x
      - tree -R -H . -L 1

  - run: find
    is: read
    matches:
      - find . -name '*.go' -not -path './vendor/*' -mtime -2
      - find src -name '*.ts' -exec wc -l {} +
    judges:
      - find . -delete
      - find . -fls ../x
      - find . -exec ./x {} ';'
      - find . -exec cat {} +
      - find . -name .env -exec cat {} +

  - run: fd|fdfind
    is: read
    flags: >-
      -H -I -u -i -s -g -F -a -p -0 --hidden --no-ignore --glob -e|--extension= -t|--type= -d|--max-depth=
      -E|--exclude=
    operands: text? list...
    matches: [fd -e go x src]
    judges:
      - fd -x ./y
      - fd -X rm

  - run: date
    is: read
    flags: -u -R -I=? --utc --iso-8601=? --rfc-3339= -d|--date= -r= -v=
    operands: dateformat?
    matches: [date -u +%F]
    judges:
      - date -s now
      - date 01011200
      - date -f .env

  - run: nproc
    is: read
    flags: --all
    prints: number
    matches: [head -n $(nproc)]

  - run: uname|whoami|id|groups|uptime|tty|locale|getconf|sw_vers|lscpu|free|vm_stat|cal|logname
    is: read
    flags: -a -g -G -h -m -n -o -p -r -s -u -v
    operands: text...
    prints: name
    matches:
      - uname -sm
      - id -u
    judges: [id $(./x)]

  - run: hostname
    is: read
    flags: -s -f -I
    matches: [hostname -s]
    judges: [hostname other]

  - run: arch|mount|who|lsblk
    is: read
    matches: [mount]
    judges: [mount /dev/sda1 /mnt]

  - run: sysctl
    is: read
    flags: -n
    operands: setting...
    matches: [sysctl -n hw.ncpu]
    judges:
      - sysctl -w a.b=1
      - sysctl a.b=1

  - run: ps
    is: read
    flags: $ps -A -a -f -x -l -r -u -p= -o=pscolumns
    operands: psoptions...
    matches:
      - ps aux
      - ps -p 1 -o pid,etime
    judges:
      - ps eww
      - ps -E
      - ps -o environ

  # procps reads flags that clash again as BSD's, where e prints each environment.
  - run: ps
    is: read
    needs: -e
    flags: $ps -f -l
    matches: [ps -ef]
    judges:
      - ps -axe
      - ps -auxe
      - ps -eu
      - ps -ef -o args

  - run: ps
    is: read
    needs: -e
    flags: $ps -o=pscolumns
    matches: ['ps -eo pid,args']

  - run: yq
    needs: -i --inplace --in-place
    flags: any
    operands: mention...

  - run: yq
    flags: any
    operands: read...
    judges: [yq . a.yaml]

  - run: pgrep
    is: read
    flags: -f -l -a -x -i -n -o -c -u= -P=
    operands: text?
    matches: [pgrep -fl node]
    judges: [pgrep --signal 9 x]

  - run: lsof
    is: read
    flags: -n -P -t -a -i=? -s=? -p= -c=
    operands: list...
    matches: ['lsof -ti :3000']
    judges: [lsof -Db]

  - run: ss|netstat
    is: read
    flags: -a -l -n -p -t -u -r -v
    matches: [ss -ltnp]
    judges:
      - ss -K
      - ss -D x

  - run: man
    is: read
    flags: -k -w
    operands: setting...
    matches: [man ls]
    judges:
      - man -P ./x ls
      - man ./x.1
