# What a command and its subcommands need from outside the sandbox, whichever entry their arguments fit.
#   wants           login, machine, service, global or git-config; entries that publish or raise privilege need none
#   writes          in place of wants: the flags and the operands, by number, that name where it writes; . is its folder.
#                   It needs the outside if the sandbox cannot write there
#   when, unless    one of these words must be given; none of these may be
#   unlessReadOnly  it does not hold for a call that is read-only
#   client          the program runs no code from its folder, so an allow rule can pass it outside
outside:
  - run: gh|glab
    wants: login
    client: true
    matches: [gh pr view 12]
    inside: [gh --version]

  - run: git fetch|pull|push|ls-remote|send-email|send-pack|svn
    wants: login
    client: true
    matches: [git fetch]
    inside: [git merge main]

  - run: git remote|submodule|lfs|subtree show|update|prune|fetch|pull|push
    wants: login
    matches: [git remote show origin]

  - run: git remote add|remove|rm|rename|set-url|set-branches
    wants: git-config
    matches: [git remote add a ../b]
    inside: [git remote -v]

  - run: git submodule|lfs|sparse-checkout|maintenance add|init|sync|deinit|install|set|start|register
    wants: git-config
    matches: [git submodule init]

  - run: git config
    wants: git-config
    unless: [--get, --get-all, --get-regexp, --list, -l, get, list, -f, --file]
    unlessReadOnly: true
    matches: [git config user.name a]
    inside: [git config user.name]

  - run: git branch
    wants: git-config
    when: [-d, -D, --delete, -m, -M, --move, -c, -C, -u, --set-upstream-to, --unset-upstream]
    matches: [git branch -m a b]
    inside: [git branch a]

  - run: git commit|tag|merge
    wants: login
    client: true
    when: [-S, --gpg-sign]
    matches: [git commit -S -m a]
    inside: [git commit -m a]

  - run: pre-commit|lefthook|husky install|init
    wants: git-config
    matches: [pre-commit install]
    inside: [pre-commit run]

  - run: ssh|scp|sftp|mosh|ssh-add|ssh-copy-id|gpg|op|pass|vault|doppler|security|secret-tool
    wants: login
    client: true
    matches: [ssh host ls]

  - run: kubectl|oc|aws|gcloud|gsutil|bq|az|doctl|s3cmd|rclone|heroku|flyctl|fly|argocd|flux|eksctl|stripe|linear|jira
    wants: login
    client: true
    unless: [kustomize]
    matches: [kubectl get pods]

  - run: >-
      vercel|netlify|firebase|railway|serverless|pulumi|ansible|ansible-playbook|twine|ngrok|claude|codex|gemini|
      opencode|aider|pi
    wants: login
    matches: [vercel ls]

  - run: wrangler|cdk|sam|supabase deploy|publish|login|secret|tail|start|stop|link|destroy
    wants: login
    matches: [wrangler deploy]
    inside: [wrangler dev]

  - run: terraform|tofu|terragrunt plan|apply|destroy|import|refresh|state|output|workspace
    wants: login
    matches: [terraform plan]
    inside: [terraform fmt]

  - run: helm install|upgrade|uninstall|list|ls|status|get|rollback|history
    wants: login
    matches: [helm list]
    inside: [helm lint]

  - run: npm|pnpm|yarn|cargo login|logout|adduser|whoami|owner|token|dist-tag
    wants: login
    matches: [npm whoami]

  - run: >-
      docker|podman|docker-compose|podman-compose|nerdctl|buildah|colima|kind|minikube|k3d|vagrant|act|lxc|virsh|
      tilt|skaffold
    wants: service
    matches: [docker compose up -d]
    inside: [docker --version]

  - run: >-
      psql|pg_dump|pg_restore|pg_isready|createdb|dropdb|createuser|dropuser|mysql|mysqladmin|mysqldump|mariadb|
      mongosh|mongo|redis-cli|rabbitmqctl|cqlsh
    wants: service
    client: true
    matches: [psql -c 'select 1']
    inside: [sqlite3 a.db .tables]

  - run: systemctl|journalctl|launchctl|service|supervisorctl|systemd-run|at|crontab|loginctl
    wants: service
    client: true
    matches: [systemctl status a]

  - run: >-
      open|xdg-open|osascript|pbcopy|pbpaste|xclip|xsel|wl-copy|wl-paste|notify-send|say|screencapture|code|cursor|
      defaults|adb|xcodebuild|simctl
    wants: machine
    matches: [open a.html]

  - run: mount|lsblk|diskutil|dmesg|nvidia-smi|ifconfig|ip|who|shutdown|reboot|halt|poweroff
    wants: machine
    matches: [lsblk]
    inside: [ps aux]

  - run: npm|pnpm|yarn|bun install|i|add|update|upgrade|remove|rm|uninstall|link
    wants: global
    when: [-g, --global, --location=global]
    matches: [npm install -g a]
    inside: [npm install a]

  - run: npm|pnpm|yarn|bun link|global
    wants: global
    matches: [yarn global add a]

  - run: npm|pnpm|yarn|pip|pip3 config set|delete|unset
    wants: global
    matches: [npm config set a b]

  - run: pip|pip3 install|uninstall
    wants: global
    when: [--user, --break-system-packages]
    matches: [pip install --user a]
    inside: [pip install -r a.txt]

  - run: uv pip install|uninstall|sync
    wants: global
    when: [--system]
    matches: [uv pip install --system a]

  - run: uv tool|python|self install|uninstall|upgrade|update
    wants: global
    matches: [uv tool install a]
    inside: [uv sync]

  - run: go|cargo|gem|pipx|rustup|mise|asdf|nvm|pyenv|rbenv|volta install|uninstall|update-all
    wants: global
    matches: [go install a@latest]
    inside: [go get a]

  - run: rustup|mise|corepack update|default|toolchain|component|target|use|enable|global
    wants: global
    unless: [list]
    unlessReadOnly: true
    matches: [rustup update]

  - run: go env
    wants: global
    when: [-w, -u]
    matches: [go env -w GOFLAGS=a]

  - run: >-
      brew|apt|apt-get|dnf|yum|apk|snap|flatpak|port|conda|mamba|micromamba install|reinstall|add|update|upgrade|
      remove|uninstall|purge|autoremove|tap|services|create
    wants: global
    matches: [brew install a]

  - run: pacman|dpkg|rpm
    wants: global
    unless: [-l, -L, -s, -q, -Q, -qa]
    matches: [dpkg -i a.deb]

  - run: git tag
    wants: login
    client: true
    when: [-s, --sign, -u, --local-user]
    matches: [git tag -s v1]
    inside: [git tag -a v1 -m a]

  - run: openssl s_client
    wants: machine
    matches: [openssl s_client -connect example.com:443]
    inside: [openssl rand -hex 4]

  - run: ollama
    wants: service
    client: true
    matches: [ollama list]

  - run: dotnet tool install|update|uninstall
    wants: global
    when: [-g, --global]
    matches: [dotnet tool install -g a]
    inside: [dotnet tool install a]

  - run: deno install|uninstall
    wants: global
    when: [-g, --global]
    matches: [deno install -g a]
    inside: [deno install]

  - run: composer|direnv|mise|playwright global|allow|trust|install-deps
    wants: global
    matches: [direnv allow, npx playwright install-deps]
    inside: [composer install]

  - run: git add|commit|checkout|switch|restore|reset|merge|rebase|cherry-pick|revert|rm|mv|am|clean
    writes: [.]
    unlessReadOnly: true
    matches: [git -C ../other commit -m a, cd ../other && git add a]
    inside: [git -C src commit -m a, git -C ../other status]

  - run: git worktree add|remove|move
    writes: ["1", "2"]
    matches: [git worktree add ../other -b a, git worktree add -b a ../other]
    inside: [git worktree add .worktrees/a main]

  - run: git init
    writes: ["1"]
    matches: [git init ../other]
    inside: [git init -b main /tmp/a]

  - run: npm|pnpm|yarn|bun install|i|ci|add|remove|uninstall|update
    writes: [., --prefix]
    matches: [cd ../other && npm ci, npm install --prefix=../other]
    inside: [npm install ../library]

  - run: tar
    writes: [-C, --directory]
    when: [-x, --extract, xf, -xf, xzf, -xzf, xvf, -xvf, xzvf, -xzvf, xJf, -xJf, xjf, -xjf]
    matches: [tar xzf a.tgz -C ~/tools]
    inside: [tar xzf ~/a.tgz -C vendor, tar czf a.tgz -C ~/notes .]

  - run: tar
    writes: [cf, -cf, czf, -czf, cvf, -cvf, czvf, -czvf, cJf, -cJf, cjf, -cjf]
    matches: [tar czf ~/a.tgz .]
    inside: [tar czf /tmp/a.tgz .]

  - run: unzip|patch
    writes: [-d]
    matches: [unzip a.zip -d ~/tools]
    inside: [unzip ~/a.zip -d vendor]

  - run: zip|virtualenv
    writes: ["1"]
    matches: [zip -r ../a.zip .]
    inside: [zip a.zip ../notes]

  - run: cc|gcc|g++|clang|clang++|rustc
    writes: [-o]
    matches: [cc a.c -o ~/a]
    inside: [cc a.c -o /dev/null]
