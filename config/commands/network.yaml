# Programs that publish, or talk to other machines.
sets:
  $curl: >-
    -H|--header= -X|--request= -u|--user= -A= -w= -o|--output|-D|-c=write -K|--config=read --unix-socket=mention
    -m|--max-time|--connect-timeout|--retry|--retry-delay|--noproxy|-e|--referer|-b|--cookie|-r|--range|--resolve|--write-out|--user-agent=

programs:
  - run: curl
    hazard: sends data out
    needs: >-
      -d --data --data-raw --data-binary --data-urlencode --data-ascii --json -F --form --form-string -T
      --upload-file -X --request
    flags: >-
      any $curl
      -d|--data|--data-raw|--data-binary|--data-urlencode|--data-ascii|--json|-F|--form|--form-string|-T|--upload-file=mention
    operands: address...
    matches: [curl -d a=b example.com]

  - run: wget
    hazard: sends data out
    needs: --post-data --post-file --body-data --body-file --method
    flags: any --post-data|--post-file|--body-data|--body-file|--method=mention
    operands: address...
    matches: [wget --post-file=a example.com]

  - run: nc|ncat|netcat|telnet|ftp|http|https|xh|dig|nslookup|host|ping
    hazard: sends data out
    flags: any
    operands: address...
    matches: [nc example.com 80]

  - run: kubectl|oc|helm|flux delete|drain|uninstall|rollback
    hazard: deletes
    flags: any
    operands: mention...
    matches: [kubectl -n a delete pod b]

  - run: kubectl|oc|helm apply|create|replace|patch|edit|scale|rollout|set|exec|cp|install|upgrade
    hazard: publishes
    flags: any
    operands: mention...
    matches: [helm upgrade a b]

  - run: terraform|tofu|pulumi|cdk|terragrunt apply|destroy|up|deploy|import|state
    hazard: publishes
    flags: any
    operands: mention...
    matches: [terraform apply]

  - run: >-
      aws|gcloud|az|gsutil|doctl|rclone|s3cmd|vercel|netlify|fly|flyctl|heroku|wrangler|firebase|serverless|ansible|
      ansible-playbook|twine
    hazard: sends data out
    flags: any
    operands: mention...
    matches: [aws s3 ls]

  - run: >-
      npm|pnpm|yarn|bun|cargo|uv|poetry|gem|docker|podman|mvn|gradle|dotnet|helm publish|unpublish|push|deploy|yank|
      deprecate
    hazard: publishes
    flags: any
    operands: mention...
    matches: [npm publish]

  - run: curl
    flags: any $curl
    operands: address...
    judges: [curl example.com]

  - run: wget
    flags: any -O|--output-document|-o=write --header=
    operands: address...
    judges: [wget example.com]

  - run: ssh|sftp|mosh
    hazard: sends data out
    flags: any -i=key -p= -o=
    operands: text...
    traits: [interpreter]
    matches: [ssh host ls]

  - run: rsync
    hazard: deletes
    needs: --delete --delete-before --delete-after --delete-during
    flags: any -n --dry-run -e= --exclude=
    operands: copy... target
    traits: [tree]
    matches: [rsync -a --delete a/ b]

  - run: scp|rsync
    hazard: sends data out
    flags: any -e= --exclude=
    operands: copy... target
    traits: [tree]
    matches: ['scp a host:b']

  - run: socat|mail|sendmail|ngrok
    hazard: sends data out
    flags: any
    operands: mention...
    matches: [socat - a]
