# Programs that run another.
programs:
  - run: parallel|sem
    hazard: runs inline code
    flags: any -j|--jobs|-n|-N|-I|-a|-S|--colsep=
    operands: command?
    traits: [interpreter]
    matches: ['parallel echo ::: a']

  - run: systemd-run
    flags: any -u|--unit|-p|--property|-E|--setenv|--slice|--uid|--description=
    operands: command?

  - run: direnv exec
    flags: any
    operands: text command

  - run: bundle|rbenv|pyenv|asdf|nvm|fnm|opam|cabal|stack|composer|lerna|chpst exec
    flags: any
    operands: command

  - run: conda|mamba|micromamba|pixi|hatch|rye|volta|devbox|doppler|op|infisical|dotenvx run
    flags: any -n|--name|-p|--prefix|-e|--environment|-f|--env-file=mention
    operands: command

  - run: rustup run
    flags: any
    operands: text command

  - run: nix-shell|nix
    needs: --run --command
    flags: any --run|--command=shell
    operands: mention...

  - run: >-
      dotenv|env-cmd|envdir|cross-env|xvfb-run|dbus-run-session|firejail|proxychains|proxychains4|torsocks|fakeroot|
      eatmydata|valgrind|numactl|prlimit|systemd-inhibit|entr|nocache|xcrun
    flags: any -e|-f=mention
    operands: command
    traits: [assigns]

  - run: fd|fdfind
    hazard: runs inline code
    needs: -x -X --exec --exec-batch
    flags: any
    operands: mention...
    matches: [fd -e orig -x rm]

  - run: env
    is: read
    flags: -C|--chdir=dir
    operands: command
    traits: [assigns]
    matches: [env LC_ALL=C ls]
    judges:
      - env PATH=. ls
      - env -i ls
      - env -u HOME ls
      - env -S ls

  - run: env
    needs: -S --split-string
    flags: any -S|--split-string=shell
    operands: mention...

  - run: env
    flags: any -u|--unset= -C|--chdir=dir
    operands: command
    traits: [assigns]

  - run: printenv
    is: read
    operands: variable variable...
    matches: [printenv HOME]
    judges: [printenv GITHUB_TOKEN]

  - run: env|printenv
    is: credential
    flags: any -u=
    matches:
      - env
      - printenv -0

  - run: time
    is: read
    flags: -p -v -l -f= -o|--output=write -a
    operands: command
    matches: [\time -p ls]
    judges: [\time -o ../x ls]

  - run: timeout|gtimeout
    is: read
    flags: -s|--signal= -k|--kill-after= --preserve-status --foreground -v
    operands: text command
    matches: [timeout -k 2 10 ls]
    judges: [timeout 5 ./x]

  - run: nice
    is: read
    flags: -n|--adjustment= -#
    operands: command
    matches: [nice -n 5 ls]
    judges: [nice ./x]

  - run: stdbuf
    is: read
    flags: -i= -o= -e=
    operands: command
    matches: [stdbuf -oL ls]
    judges: [stdbuf -oL ./x]

  - run: xargs
    is: read
    flags: >-
      -0|--null -r|--no-run-if-empty -t -n|--max-args= -L= -P|--max-procs= -I= -d|--delimiter= -a|--arg-file=read
      -J=other -i=?other
    operands: command?
    matches:
      - find . -name '*.go' | xargs grep -n TODO
      - ls | xargs -n1 basename
    judges:
      - echo .env | xargs cat
      - cat list | xargs cat
      - find . | xargs cat
      - find . -name '*.go' | xargs rg x

  - run: nohup|setsid|caffeinate|busybox|unbuffer|chronic|arch
    flags: any
    operands: command

  - run: ionice|strace|ltrace
    flags: any -c= -n= -e= -o=write
    operands: command

  - run: taskset|chrt
    flags: any
    operands: text command

  - run: flock
    flags: any -w= -c=shell
    operands: mention command?

  - run: watch
    flags: any -n|--interval=
    operands: command

  - run: script
    flags: any -c|--command=shell
    operands: write? command?

  - run: sudo|doas|pkexec|run0
    hazard: raises privilege
    flags: any -u|--user= -g|--group= -p|--prompt= -C= -D|--chdir=dir -h= -r= -t= -T= -U=
    operands: command?
    traits: [assigns]
    matches: [sudo -u app ls]

  - run: su|runuser
    hazard: raises privilege
    flags: any -c|--command=shell -s=
    operands: text...
    matches: [su -c ls]

  - run: chroot|nsenter|unshare
    hazard: raises privilege
    flags: any
    operands: mention...
    matches: [chroot /mnt]
