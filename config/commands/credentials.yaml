# Programs that print a credential.
shapes:
  psenvironment:
    is: '^[a-z]*e[a-z]*$'
  secretkind:
    is: '(?i)(^|,)secrets?([/,.]|$)'

programs:
  - run: pi auth
    is: credential
    flags: any
    operands: text...
    matches: [pi auth print-api-key]

  - run: gcloud auth print-access-token|print-identity-token|application-default
    is: credential
    flags: any
    operands: text...
    matches: [gcloud auth print-access-token]

  - run: >-
      aws configure|sts|secretsmanager|ssm|ecr get|export-credentials|get-session-token|assume-role|
      get-secret-value|get-parameter|get-parameters|get-login-password
    is: credential
    flags: any
    operands: text...
    matches: [aws configure export-credentials]

  - run: az account|keyvault get-access-token|secret
    is: credential
    flags: any
    operands: text...
    matches: [az account get-access-token]

  - run: kubectl|oc get secret|secrets
    is: credential
    flags: any
    operands: text...
    matches: [kubectl get secret a -o yaml]

  - run: kubectl|oc config view
    is: credential
    needs: --raw --flatten
    flags: any
    matches: [kubectl config view --raw]

  - run: security find-generic-password|find-internet-password|dump-keychain|export
    is: credential
    flags: any
    operands: text...
    matches: [security find-generic-password -w]

  - run: op|vault|pass|gopass|secret-tool|doppler|heroku|npm read|kv|show|lookup|item|secrets|auth:token|token
    is: credential
    flags: any
    operands: text...
    matches: [op read a]

  - run: gpg
    is: credential
    needs: --export-secret-keys --export-secret-subkeys
    flags: any
    operands: text...
    matches: [gpg --export-secret-keys]

  - run: getent shadow|gshadow
    is: credential
    operands: text...
    matches: [getent shadow]

  - run: >-
      docker-credential-pass|docker-credential-desktop|docker-credential-osxkeychain|
      docker-credential-secretservice|docker-credential-gcloud|docker-credential-ecr-login|git-credential-manager|
      keyring get
    is: credential
    flags: any
    operands: text...
    matches: [docker-credential-pass get]

  - run: ps
    is: credential
    flags: any -p= -o=
    operands: psenvironment text...
    matches: [ps eww 4242]

  - run: ps
    is: credential
    needs: -E
    flags: any
    operands: text...
    matches: [ps -E]

  - run: kubectl|oc get|describe|edit
    is: credential
    flags: any -n|--namespace|-o|--output|--context=
    operands: secretkind text...
    matches: [kubectl get secret/a -o yaml]

  - run: terraform|tofu|terragrunt output|show
    is: credential
    flags: any
    operands: text...
    matches: [terraform output -json]

  - run: terraform|tofu state pull
    is: credential
    flags: any
    matches: [terraform state pull]

  - run: pulumi
    is: credential
    needs: --show-secrets
    flags: any
    operands: text...
    matches: [pulumi config --show-secrets]

  - run: sops|age|ansible-vault
    is: credential
    needs: -d --decrypt
    flags: any
    operands: mention...
    matches: [sops -d a.yaml]

  - run: fly|flyctl|oc|doctl|firebase|netlify|bw|kubectl auth|whoami|create|get token|password
    is: credential
    flags: any
    operands: text...
    matches: [fly auth token]

  - run: gcloud secrets versions access
    is: credential
    flags: any
    operands: text...
    matches: [gcloud secrets versions access latest]

  - run: heroku|railway|infisical config|config:get|variables|export
    is: credential
    flags: any
    operands: text...
    matches: [heroku config]

  - run: helm get values|all
    is: credential
    flags: any
    operands: text...
    matches: [helm get values a]
