# Programs that install software.
programs:
  - run: >-
      npm|pnpm|yarn|bun|pip|pip3|pipx|uv|poetry|cargo|go|gem|bundle|composer|brew|apt|apt-get|dnf|yum|apk|snap|
      conda|mamba|micromamba|mise|rustup|playwright install|i|ci|add|get|update|upgrade|sync|link|remove|rm|
      uninstall|purge|dlx|create|use
    hazard: installs software
    flags: any
    operands: text...
    matches:
      - npm i a
      - go get a

  - run: uv pip|tool install|uninstall|sync|run
    hazard: installs software
    flags: any
    operands: text...
    matches: [uv pip install a]

  - run: pacman|dpkg|rpm
    hazard: installs software
    flags: any
    operands: mention...
    matches: [pacman -S a]
