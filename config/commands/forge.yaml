# gh and glab.
shapes:
  accept:
    is: '^(Accept|X-GitHub-Api-Version): ?[\w./+-]+$'
  graphfield:
    is: '(?s)^\w+=[^@]'
    unless: '(?i)mutation'
  # An endpoint on the forge's own host: no GraphQL, no secrets, and no letter that is percent-encoded.
  endpoint:
    is: '^/?[\w{][^\s]*$'
    unless: '(?i)://|^/?graphql|^[^?]*%[4-7]|(^|/)(secrets|variables|[a-z_-]*tokens?|triggers|hooks)([/?.#]|$)'
  # gh sends its token to the host that a repository names.
  repository:
    is: '^[\w.-]+/[\w.-]+$'
  forgeitem:
    is: '^[^:]*$|^https://(github|gitlab)\.com/'
    unless: '^[\w-]+\.[\w.-]+/[^/]+/'

sets:
  $gh: >-
    -R|--repo=repository --json= -q|--jq=jq -t|--template= -L|--limit= -s|--state|--status= -a|--assignee=
    -A|--author= -l|--label= -S|--search= -B|--base= -H|--head= -b|--branch= --commit= -c --comments --workflow=
    --event= --user= --created= -m|--milestone= --draft --log --log-failed -j|--job= --attempt= --exit-status
    -v|--verbose --name-only --patch --color= --watch=? --required --fail-fast -i|--interval= --all --compact
    --owner= --language= --sort= --order= -F|--output= -P|--per-page= --exclude-drafts --exclude-pre-releases -O=
    --mention= --app= --topic= --visibility= --source --fork --archived --no-archived

programs:
  - run: gh|glab
    is: options
    flags: -R|--repo=repository

  - run: gh|glab pr|mr|issue|run|release|repo|workflow|label|ci list|view|status|diff|checks|watch|trace
    is: forge
    flags: $gh
    operands: forgeitem...
    matches:
      - gh pr view 12 --json title -q .title
      - glab mr list
    judges:
      - gh pr view --web
      - gh pr list -R example.com/a/b
      - gh pr view --jq env
      - gh pr view https://example.com/a/b/pull/1

  - run: gh run list
    is: forge
    flags: $gh -w=
    matches: [gh run list -w ci.yml]
    judges: [gh run view -w 1]

  - run: gh search code|commits|issues|prs|repos
    is: forge
    flags: $gh --merged
    operands: text...
    matches: [gh search issues x --limit 5]

  - run: gh|glab api
    is: forge
    flags: >-
      -q|--jq=jq -t|--template= -X|--method={GET} -H|--header=accept --paginate --slurp -i --include --silent
      --cache=
    operands: endpoint
    matches: [gh api repos/a/b/pulls --paginate]
    judges:
      - gh api -X POST a
      - gh api a -F b=c
      - gh api graphql
      - gh api a --hostname example.com

  - run: gh api
    is: forge
    needs: -X --method
    flags: -X|--method={GET} -f|--raw-field= -q|--jq=jq --paginate
    operands: endpoint
    matches: [gh api -X GET search/issues -f q=a]
    judges:
      - gh api search/issues -f q=a
      - gh api -X GET -X PUT a -f b=c

  - run: gh api graphql
    is: forge
    needs: -f -F
    flags: -f|-F|--field|--raw-field=graphfield -q|--jq=jq --paginate
    matches: ['gh api graphql -f query=''{ viewer { login } }''']
    judges:
      - gh api graphql -f query='mutation { a }'
      - gh api graphql -F query=@a

  - run: gh api graphql
    hazard: publishes
    flags: any -f= -F=mention
    matches: [gh api graphql -f query=mutation]

  - run: gh|glab api
    hazard: publishes
    flags: any -f|--raw-field= -F|--field|--input=mention
    operands: text...
    matches: [gh api -X DELETE a]

  - run: gh|glab auth status
    is: forge
    matches: [gh auth status]

  - run: gh|glab auth status
    is: credential
    needs: -t --show-token
    flags: any
    operands: text...
    matches: [gh auth status -t]

  - run: gh|glab auth|config token|git-credential|get
    is: credential
    flags: any
    operands: text...
    matches: [gh auth token]

  - run: >-
      gh|glab pr|mr|issue|run|release|repo|workflow|label|gist|secret|variable|ssh-key|ci create|edit|comment|note|
      merge|close|reopen|review|approve|ready|delete|upload|set|add|run|rerun|cancel|fork|sync|archive|rename
    hazard: publishes
    flags: any -b|--body= -t|--title= -F|--body-file=read
    operands: mention...
    matches: [gh pr create --title x]

  - run: gh cache|ruleset|gist|project|extension|org list|view|check
    is: forge
    flags: $gh --key= --ref= --parents
    operands: forgeitem...
    matches: [gh cache list --limit 20]

  - run: gh status
    is: forge
    flags: -e|--exclude= -o|--org=
    matches: [gh status]

  - run: >-
      gh|glab pr|issue|run|release|repo|label|gist|secret|variable|ssh-key|gpg-key|cache|project|codespace|workflow
      remove|delete|delete-asset|disable|transfer|lock|item-delete
    hazard: publishes
    flags: any
    operands: text...
    matches: [gh cache delete --all]

  - run: gh extension install|upgrade
    hazard: installs software
    flags: any
    operands: text...
    matches: [gh extension install a/b]
