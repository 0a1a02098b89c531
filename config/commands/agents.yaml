# Agents, this program, and programs that could type into either.
programs:
  - run: jevpermit-tui summary
    is: read
    flags: --json --since= --session=
    matches: [jevpermit-tui summary --since 1h]

  - run: jevpermit-tui changes
    flags: any
    operands: text...
    judges: [jevpermit-tui changes a]

  - run: jevpermit-tui contain status
    is: read
    matches: [jevpermit-tui contain status]

  - run: pi|pi-coding-agent
    is: self
    needs: -ne --no-extensions
    flags: any
    operands: text...
    matches: [pi -ne -p hello]

  - run: pi remove|uninstall|config
    is: self
    flags: any
    operands: text...
    matches: [pi remove a]

  - run: pi|pi-coding-agent
    flags: any
    operands: mention...
    traits: [interpreter]

  - run: xdotool|ydotool|wtype
    is: self
    flags: any
    operands: text...
    matches: [xdotool key a]

  - run: screen
    is: self
    needs: -X
    flags: any
    operands: text...
    matches: [screen -X stuff a]

  - run: zellij|wezterm|kitty|kitten action|cli|@ write|write-chars|send-text|send-key
    is: self
    flags: any
    operands: text...
    matches: [wezterm cli send-text a]

  - run: jevpermit-tui status|stats|explain|check|suggest|help|completion
    is: read
    flags: --json --batch --cwd=
    operands: text...
    matches: [jevpermit-tui status --json]

  - run: jevpermit-tui replay
    is: read
    flags: --json
    operands: read...
    matches: [jevpermit-tui replay]

  - run: jevpermit-tui doctor|eval|demo|config
    flags: any
    operands: mention...
    judges: [jevpermit-tui eval]

  - run: jevpermit-tui
    is: read
    needs: --version --help -h
    matches: [jevpermit-tui --help]

  - run: jevpermit-tui
    is: self
    flags: any
    operands: text...
    matches:
      - jevpermit-tui pause
      - jevpermit-tui
